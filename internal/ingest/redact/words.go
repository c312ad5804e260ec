package redact

import (
	"iter"
	"strings"
)

type wordSet map[string]bool

func wordSetOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// has ignores case, and doesn't allocate.
func (w wordSet) has(word string) bool {
	var lowered [16]byte
	if len(word) > len(lowered) {
		return false
	}
	for i := range len(word) {
		lowered[i] = toLower(word[i])
	}
	return w[string(lowered[:len(word)])]
}

var (
	// technicalWords are those with digits that turn up in the names of types and variables.
	technicalWords = wordSetOf(`int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 u8 u32 u64 i32 i64
		bytes32 utf8 utf16 base32 base58 base64 b64 md5 sha1 sha224 sha256 sha384 sha512 aes128 aes256 rsa2048 rsa4096
		ed25519 x25519 curve25519 ed448 secp256 k1 p224 p256 p384 p521 x509 pkcs1 pkcs7 pkcs8 pkcs11 pkcs12 hs256 rs256 es256
		argon2 pbkdf2 oauth1 oauth2 auth0 ec2 s3 k8 i18 v1 v2 v3 v4 v5 ipv4 ipv6 http2 tls12 tls13 uuid4 boto3
		tpm2 mlkem768 mlkem1024`)

	keySizes = wordSetOf("128 256 384 512 1024 2048 4096")

	credentialWords = wordSetOf(`password passwords passwd passphrase pass pwd pw secret key token arg param value`)

	// plainWords are what forms, schemas, messages and tutorials put after "password".
	plainWords = wordSetOf(`a an the and or not no yes is are be was must should can cannot may does do has have of to
		in on at for with from by as if it this that too my your our their new old current here please enter use
		de la le el es est ist der die und required optional missing invalid incorrect wrong weak strong short long
		empty blank hidden masked redacted filtered removed encrypted hashed expired changed updated reset forgot
		confirm match mismatch valid correctly error failed success enabled disabled unknown undefined default
		approved denied declined pending granted none null nil true false string str text varchar boolean number
		integer object characters field input name value example sample dummy fake test testing placeholder changeme
		change me foo bar foobar some user username admin root guest postgres mysql redis db secret mysecret pass pwd
		pw passwd key token api`)
)

// pieces cuts a value into words and numbers, each with where it starts: AWSKey2 is AWS, Key and 2.
func pieces(value string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(value); {
			end := pieceEnd(value, at)
			if end > at && !yield(at, value[at:end]) {
				return
			}
			at = max(end, at+1)
		}
	}
}

func pieceEnd(value string, at int) int {
	if digits[value[at]] {
		return digits.skip(value, at)
	}
	capitals := upper.skip(value, at)
	end := lower.skip(value, capitals)
	if capitals-at > 1 && end > capitals {
		return capitals - 1 // the last capital starts the next word
	}
	return end
}

// readsAsName reports whether a value is made of words, as Ed25519PrivateKey, user1.password and 8-character are.
func readsAsName(value string) bool {
	var previous string
	humps, shortHumps := 0, 0
	for at, piece := range pieces(value) {
		isJoined := at > 0 && alnum[value[at-1]]
		if !isJoined {
			previous = ""
		}
		switch {
		case digits[piece[0]]:
			if !isNumberInName(value, at-len(previous), at, at+len(piece)) {
				return false
			}
		case !isPronounceable(piece):
			return false
		case isJoined:
			humps++
			if len(piece) <= 2 {
				shortHumps++
			}
		}
		previous = piece
	}
	return shortHumps < 3 || 2*shortHumps < humps
}

// isNumberInName judges the digits from start to end. The word that they are joined to begins at wordStart.
func isNumberInName(value string, wordStart, start, end int) bool {
	word := value[wordStart:start]
	rest := value[end:]
	isDigit := end-start == 1
	switch {
	case word == "":
		isQuantity := start == 0 && end <= 3 && strings.HasPrefix(rest, "-")
		return isQuantity || keySizes.has(value[start:end]) || isDigit && (rest == "" || !alnum[rest[0]])
	case technicalWords.has(value[wordStart:end]):
		return len(word) > 1 || lower.skip(rest, 0) < 3 // S3Bucket, but not S3cret
	case strings.HasPrefix(rest, "."):
		return isDigit // one of several variables, and then its field
	default:
		isVariable := !upper[value[0]] && (credentialWords.has(word) || strings.Contains(value[:start], "."))
		return isDigit && isVariable && (rest == "" || !alnum[rest[0]])
	}
}

var consonants = alphabetOf("bcdfghjklmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ")

// isPronounceable is true of any short word, since that may be an abbreviation.
func isPronounceable(word string) bool {
	return len(word) < 12 || len(word) < 20 && consonants.longestRun(word) < 6
}

// isPlainPassword accepts words with no space, such as opensesame. One capitalised word is a form's label.
func isPlainPassword(value string) bool {
	isLabel := upper[value[0]] && !upper.occursIn(value[1:])
	inCapitals := !lower.occursIn(value)
	if isLabel || inCapitals || !isASCII(value) {
		return false
	}
	return !isAboutPasswords(value)
}

// isAboutPasswords reports whether words describe a password or stand in for one, as new_password and required do.
func isAboutPasswords(value string) bool {
	allPlain := true
	for _, piece := range pieces(value) {
		if strings.Contains(piece, "assword") || strings.Contains(piece, "ASSWORD") {
			return true
		}
		allPlain = allPlain && plainWords.has(piece)
	}
	return allPlain
}

// isPassphrase tells "correct horse battery staple" from "must be at least 8 characters".
func isPassphrase(value string) bool {
	if !isASCII(value) || isAboutPasswords(value) {
		return false
	}
	const mostWords = 4
	hasPlain, hasMadeUp, count := false, false, 0
	for word := range strings.SplitSeq(value, " ") {
		word = strings.Trim(word, ".,:;!?")
		hasPlain = hasPlain || plainWords.has(word)
		hasMadeUp = hasMadeUp || key.coversBare(word)
		count++
	}
	if hasPlain {
		return hasMadeUp && count <= mostWords
	}
	isSentence := upper[value[0]] && readsAsName(value)
	return alnum[value[0]] && !isSentence
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}
