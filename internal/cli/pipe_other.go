//go:build !unix

package cli

import "os"

// readerIsGone notices a closed pipe by a write of nothing, which fails on one.
func readerIsGone(pipe *os.File) bool {
	_, err := pipe.Write(nil)
	return err != nil
}
