package cli

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/go-json-experiment/json"
	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"divergent/internal/client"
	"divergent/internal/domain"
)

const (
	keyVariable     = "DIVERGENT_API_KEY"
	urlVariable     = "DIVERGENT_API_URL"
	projectVariable = "DIVERGENT_PROJECT"
	defaultURL      = "http://127.0.0.1:7420"
)

// credentials is what div login saved. Keys are filed by server, so that none is sent to another.
type credentials struct {
	Server string            `json:"server"` // of the last login
	Keys   map[string]string `json:"keys"`
}

func credentialsPath() string { return filepath.Join(xdg.ConfigHome, "divergent", "credentials.json") }

func loadCredentials() (credentials, error) {
	var saved credentials
	encoded, err := os.ReadFile(credentialsPath())
	if err == nil {
		err = json.Unmarshal(encoded, &saved)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		unreadable := fmt.Errorf("the saved login can't be read: %w", err)
		return saved, advise(unreadable, "Delete %s and run div login.", credentialsPath())
	}
	if saved.Keys == nil {
		saved.Keys = map[string]string{}
	}
	return saved, nil
}

func (c credentials) save() error {
	encoded, err := json.Marshal(c, domain.JSONOutput)
	if err != nil {
		return err
	}
	return writePrivate(credentialsPath(), encoded)
}

// server is the address that commands go to.
func (c credentials) server() (string, error) {
	address, err := client.ParseBaseURL(cmp.Or(variable(urlVariable), c.Server, defaultURL))
	if err != nil {
		return "", fmt.Errorf("%s %w", urlVariable, err)
	}
	return address, nil
}

// writePrivate replaces a file with one that only its owner can read.
func writePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// A new file is private, but a replaced one keeps its mode.
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// computerID outlives a logout, so that the next login is the same author.
// It isn't kept with the settings, which people copy between computers.
func computerID() (string, error) {
	path := filepath.Join(xdg.StateHome, "divergent", "computer-id")
	if id, err := os.ReadFile(path); err == nil && len(id) > 0 {
		return string(id), nil
	}
	id := rand.Text()
	return id, writePrivate(path, []byte(id))
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// account is the server and the key that a command uses.
type account struct {
	url, key string
	project  string // a slug; none for the key's own
	keyFrom  string // a variable's name or a file's path
}

// ProjectOf is the slug of the project that a command was told to work in, if any.
func ProjectOf(command *cobra.Command) string {
	flag, _ := command.Flags().GetString("project")
	return cmp.Or(strings.TrimSpace(flag), variable(projectVariable))
}

func findAccount(command *cobra.Command) (found account, err error) {
	found.project = ProjectOf(command)
	var saved credentials
	if variable(keyVariable) == "" || variable(urlVariable) == "" {
		saved, err = loadCredentials()
		if err != nil {
			return found, err
		}
	}
	found.url, err = saved.server()
	found.key = variable(keyVariable)
	found.keyFrom = keyVariable
	if found.key == "" {
		found.key = saved.Keys[found.url]
		found.keyFrom = credentialsPath()
	}
	return found, err
}

func (a account) client() (*client.Client, error) {
	if a.key == "" {
		return nil, advise(fmt.Errorf("you have no key for %s", a.url),
			"Run div login, or set %s to a key from the dashboard's Settings.", keyVariable)
	}
	return client.New(a.url).WithKey(a.key).InProject(a.project), nil
}

// explain adds what to do about a failure that the server's address or the key is to blame for.
func (a account) explain(err error) error {
	switch {
	case client.IsUnreachable(err):
		return advise(err, "Start the server with div serve, or set %s to where it runs.", urlVariable)
	case domain.HasCode(err, domain.Unauthorized) && a.keyFrom == keyVariable:
		return advise(err, "The key came from %s. Set that to a working key, or unset it and run div login.", keyVariable)
	case domain.HasCode(err, domain.Unauthorized) && a.keyFrom != "":
		return advise(err, "The saved key no longer works. Run div login for a new one.")
	case domain.HasCode(err, domain.Forbidden):
		return advise(err, "Set %s to a key that is allowed to, or save one with div login --with-key.", keyVariable)
	default:
		return err
	}
}
