package cli

import (
	"io"
	"os"

	"divergent/internal/importer/format"
)

func readText(path string) (string, error) {
	file, err := openInput(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(format.WithoutBOM(file))
	return string(text), err
}

// openInput opens a file, or standard input for "-".
func openInput(path string) (*os.File, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	return os.Open(path)
}
