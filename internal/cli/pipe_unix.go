//go:build unix

package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// readerIsGone notices a closed pipe without writing to it, so that a quiet feed piped to head still ends.
func readerIsGone(pipe *os.File) bool {
	watched := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: unix.POLLOUT}}
	_, err := unix.Poll(watched, 0)
	return err == nil && watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}
