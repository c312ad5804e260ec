package otlpfile

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"divergent/internal/client"
	"divergent/internal/importer/format"
	"divergent/internal/ingest/otlp"
)

// readProtobuf reads a request, or several end to end, a resource at a time.
func (r *reader) readProtobuf(in *bufio.Reader, record format.Place) {
	for number := 1; ; number++ {
		place := cmp.Or(record, format.Place{Unit: "resource", Number: number})
		tag, err := in.ReadByte()
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil && tag != firstField {
			r.fault(place, otlp.ErrMalformed)
			return
		}
		request, err := readResource(in)
		if err != nil {
			r.fault(place, format.Unreadable(err))
			return
		}
		r.sort(place, request)
	}
}

// sort passes on one resource's records as the signal that they are.
func (r *reader) sort(place format.Place, request []byte) {
	var signal client.Signal
	records := 0
	err := otlp.Each(request, func(_ *otlp.Origin, record []byte) {
		if signal == "" {
			signal = signalOf(record)
		}
		records++
	})
	switch {
	case err != nil:
		r.fault(place, err)
	case signal == "":
		r.out.Skip(records)
	default:
		r.out.Request(place, signal, request)
	}
}

// readResource reads what follows a resource's tag, as a request of its own.
func readResource(in *bufio.Reader) ([]byte, error) {
	size, err := binary.ReadUvarint(in)
	if err != nil {
		return nil, err
	}
	if size > maxResourceBytes {
		return nil, errTooLarge
	}
	header := protowire.AppendVarint([]byte{firstField}, size)
	request := make([]byte, len(header)+int(size))
	_, err = io.ReadFull(in, request[copy(request, header):])
	return request, err
}

// readLengthPrefixed reads what the Collector's file exporter writes when it isn't plain JSON:
// records that each follow their length, and may each be compressed.
func (r *reader) readLengthPrefixed(in *bufio.Reader) {
	for number := 1; ; number++ {
		place := format.Record(number)
		var size uint32
		if err := binary.Read(in, binary.BigEndian, &size); err != nil {
			if !errors.Is(err, io.EOF) {
				r.fault(place, format.Unreadable(err))
			}
			return
		}
		record := &io.LimitedReader{R: in, N: int64(size)}
		faults := r.faults
		r.readRecord(record, place)
		_, _ = io.Copy(io.Discard, record)
		if record.N > 0 {
			if r.faults == faults {
				r.fault(place, format.Unreadable(io.ErrUnexpectedEOF))
			}
			return
		}
	}
}

// signalOf tells spans, log records and metrics apart, since a protobuf file doesn't say which it holds.
func signalOf(record []byte) client.Signal {
	if _, _, valid, err := otlp.SpanIDs(record); valid || err != nil || hasStartTime(record) {
		return client.Traces // the server says what is wrong with a bad one
	}
	if _, _, valid, _ := otlp.LogIDs(record); valid {
		return client.Logs
	}
	return ""
}

// hasStartTime looks for a field that only a span has in that encoding.
func hasStartTime(record []byte) bool {
	const startTime = 7
	for {
		number, wireType, size := protowire.ConsumeField(record)
		if size < 0 {
			return false
		}
		if number == startTime && wireType == protowire.Fixed64Type {
			return true
		}
		record = record[size:]
	}
}
