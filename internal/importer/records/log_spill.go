package records

import (
	"encoding/gob"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/s2"
)

// spillBlockBytes is small because each run has a block in memory while they are merged.
const spillBlockBytes = 64 << 10

// spillFile keeps runs of rows in a temporary file, compressed. It makes the file when it is first written to.
type spillFile struct {
	file *os.File
	ends []int64 // of each run
}

func (f *spillFile) write(rows []logRow) (err error) {
	if f.file == nil {
		f.file, err = os.CreateTemp("", "divergent-import-")
		if err != nil {
			return err
		}
		// Without a name, the text can't outlive a crash. Windows refuses this, and there close removes it.
		_ = os.Remove(f.file.Name())
	}
	compressed := s2.NewWriter(f.file, s2.WriterBlockSize(spillBlockBytes), s2.WriterConcurrency(1))
	encoder := gob.NewEncoder(compressed)
	for i := range rows {
		if err := encoder.Encode(&rows[i]); err != nil {
			return err
		}
	}
	if err := compressed.Close(); err != nil {
		return err
	}
	end, err := f.file.Seek(0, io.SeekCurrent)
	f.ends = append(f.ends, end)
	return err
}

// runs reads each run from its start.
func (f *spillFile) runs(fail func(error)) (runs []run) {
	var start int64
	for _, end := range f.ends {
		section := io.NewSectionReader(f.file, start, end-start)
		decoder := gob.NewDecoder(s2.NewReader(section, s2.ReaderMaxBlockSize(spillBlockBytes)))
		runs = append(runs, func() (row logRow, exists bool) {
			err := decoder.Decode(&row)
			if !errors.Is(err, io.EOF) {
				fail(err)
			}
			return row, err == nil
		})
		start = end
	}
	return runs
}

func (f *spillFile) close() {
	if f.file != nil {
		_ = f.file.Close() // nothing in it is needed any more
		_ = os.Remove(f.file.Name())
	}
}
