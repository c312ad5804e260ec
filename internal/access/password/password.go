// Package password hashes and checks passwords with argon2id.
package password

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// cost is stored with each hash, so it can be raised without locking anyone out.
type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

var current = cost{memoryKiB: 19 * 1024, passes: 2, lanes: 1}

const (
	hashFormat = "$argon2id$v=19$m=%d,t=%d,p=%d$%s" // which ends in the salt, a $ and the hash
	saltBytes  = 16
	hashBytes  = 32
)

// hashing holds one for each hash being worked out. It bounds the memory and CPU that signing in can take.
var hashing = make(chan struct{}, 2)

func derive(ctx context.Context, password string, salt []byte, c cost) (string, error) {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	typed := norm.NFKC.String(password) // keyboards spell the same letter in different ways
	hash := argon2.IDKey([]byte(typed), salt, c.passes, c.memoryKiB, c.lanes, hashBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, c.memoryKiB, c.passes, c.lanes, encode(salt)+"$"+encode(hash)), nil
}

// Hash gives what to store of a password.
func Hash(ctx context.Context, password string) (string, error) {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // it never fails
	return derive(ctx, password, salt, current)
}

// Matches checks a password. With nothing stored it takes as long, so the time doesn't tell who has an account.
func Matches(ctx context.Context, password, stored string) (bool, error) {
	if stored == "" {
		_, err := Hash(ctx, password)
		return false, err
	}
	var c cost
	var rest string
	if _, err := fmt.Sscanf(stored, hashFormat, &c.memoryKiB, &c.passes, &c.lanes, &rest); err != nil {
		return false, fmt.Errorf("reading a stored password: %w", err)
	}
	encodedSalt, _, _ := strings.Cut(rest, "$")
	salt, err := base64.RawStdEncoding.DecodeString(encodedSalt)
	if err != nil {
		return false, fmt.Errorf("reading a stored password: %w", err)
	}
	derived, err := derive(ctx, password, salt, c)
	return subtle.ConstantTimeCompare([]byte(derived), []byte(stored)) == 1, err
}
