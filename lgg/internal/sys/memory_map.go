package sys

import (
	"fmt"
	"os"
	"syscall"
)

// MapFile returns a file's contents without reading them: pages load as they are
// touched. Writes stay in this process. The mapping lasts until the process
// ends, so the file may be replaced or removed but not rewritten in place.
func MapFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_PRIVATE)
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", path, err)
	}
	return data, nil
}
