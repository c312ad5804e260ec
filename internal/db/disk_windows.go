package db

import "golang.org/x/sys/windows"

// diskSpace is how many bytes this user can still write in a folder, and the size of its disk.
func diskSpace(folder string) (free, total int64, err error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return 0, 0, err
	}
	var available, size uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &size, nil)
	return int64(available), int64(size), err
}
