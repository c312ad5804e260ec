package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/server"
)

const defaultAddr = "127.0.0.1:7420"

func dataDir() string { return filepath.Join(xdg.DataHome, "divergent") }

func addDBFlag(command *cobra.Command, location *string) {
	command.Flags().StringVar(
		location,
		"db",
		filepath.Join(dataDir(), "divergent.db"),
		"a SQLite file's `path`, or a postgres:// URL",
	)
}

func variableFor(flag string) string {
	return "DIVERGENT_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// withVariables lets a DIVERGENT_* variable stand for each flag of a command.
func withVariables(command *cobra.Command) *cobra.Command {
	var flags []*pflag.Flag
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		flag.Usage += " ($" + variableFor(flag.Name) + ")"
		flags = append(flags, flag)
	})
	command.PreRunE = func(*cobra.Command, []string) error {
		for _, flag := range flags {
			if value := strings.TrimSpace(os.Getenv(variableFor(flag.Name))); value != "" && !flag.Changed {
				if err := flag.Value.Set(value); err != nil {
					return fmt.Errorf("%s %w", variableFor(flag.Name), err)
				}
				flag.Changed = true
			}
		}
		return nil
	}
	return command
}

// checkedFlag is a flag whose text a function takes or refuses.
type checkedFlag struct {
	text, kind string
	take       func(string) error
}

func (f *checkedFlag) String() string { return f.text }
func (f *checkedFlag) Type() string   { return f.kind }
func (f *checkedFlag) Set(text string) error {
	f.text = text
	return f.take(text)
}

func newFlag(kind, initial string, take func(string) error) *checkedFlag {
	if initial != "" {
		cobra.CheckErr(take(initial))
	}
	return &checkedFlag{initial, kind, take}
}

func retentionFlag(retention *time.Duration, initial string) *checkedFlag {
	return newFlag("duration", initial, func(text string) (err error) {
		*retention, err = domain.ParseDuration(text)
		if err == nil && *retention != 0 && *retention < time.Second {
			err = errors.New("must be 1s or more, or 0 for good")
		}
		return err
	})
}

// addrFlag refuses an empty address, which would mean every interface and any port.
func addrFlag(addr *string, initial string) *checkedFlag {
	return newFlag("address", initial, func(text string) error {
		if _, port, _ := net.SplitHostPort(text); port == "" {
			return errors.New("must be a host and a port like " + defaultAddr + ", or :7420 for every interface")
		}
		*addr = text
		return nil
	})
}

func urlFlag(address *string) *checkedFlag {
	return newFlag("url", "", func(text string) (err error) {
		*address, err = client.ParseBaseURL(text)
		return err
	})
}

func addPublicURLFlag(command *cobra.Command, address *string) {
	command.Flags().Var(newFlag("url", "", func(text string) error {
		if err := urlFlag(address).Set(text); err != nil {
			return err
		}
		return checkPublicPath(*address)
	}), "public-url", "the address that people use, if a proxy is in front; it may have a path")
}

var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

func checkPublicPath(publicURL string) error {
	parsed, _ := url.Parse(publicURL) // it has been checked
	switch {
	case !plainPath.MatchString(parsed.EscapedPath()) || parsed.Fragment != "":
		return errors.New("can have only letters, digits and - _ . ~ in its path, like https://example.com/review")
	case server.IsOwnPath(parsed.Path):
		return errors.New("has a path that Divergent uses itself; choose another, like /review")
	default:
		return nil
	}
}

func addLogFlag(command *cobra.Command) {
	command.Flags().Var(newFlag("format", "text", func(text string) error {
		switch strings.ToLower(text) {
		case "text":
			slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
		case "json":
			slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
		default:
			return errors.New("must be text or json")
		}
		return nil
	}), "log-format", "text or json")
}

// sessionSecret has no flag, since other users can read a process's arguments.
func sessionSecret() (string, error) {
	const minLength = 16
	secret := strings.TrimSpace(os.Getenv("DIVERGENT_SESSION_SECRET"))
	if secret != "" && len(secret) < minLength {
		return "", fmt.Errorf("DIVERGENT_SESSION_SECRET must be at least %d characters; leave it unset to have one made",
			minLength)
	}
	return secret, nil
}
