//go:build unix

package db

import "golang.org/x/sys/unix"

// diskSpace is how many bytes an ordinary user can still write in a folder, and the size of its disk.
func diskSpace(folder string) (free, total int64, err error) {
	var disk unix.Statfs_t
	err = unix.Statfs(folder, &disk)
	blockSize := uint64(disk.Bsize)
	return int64(disk.Bavail * blockSize), int64(disk.Blocks * blockSize), err
}
