package rollup

import (
	"encoding/binary"
	"errors"
	"strings"
)

// AppendState writes what merging needs and the trace's other columns don't
// hold. It is stored, so its layout is fixed: for each of the six picks, a varint
// rank and then, unless that is 0, First and Second as varints relative to the
// pick before and the span id as 8 bytes; a varint count of services; the
// services and models, each ended by NUL; and the output's question.
func (s *Summary) AppendState(dst []byte) []byte {
	var previous Claim
	for _, pick := range s.picks() {
		dst = binary.AppendVarint(dst, pick.Rank)
		if pick.Rank != 0 {
			dst = binary.AppendVarint(dst, pick.First-previous.First)
			dst = binary.AppendVarint(dst, pick.Second-previous.Second)
			dst = binary.BigEndian.AppendUint64(dst, uint64(pick.Span))
			previous = pick.Claim
		}
	}
	dst = binary.AppendVarint(dst, int64(len(s.Services)))
	for _, labels := range [][]string{s.Services, s.Models} {
		for _, label := range labels {
			dst = append(append(dst, label...), 0)
		}
	}
	return append(dst, s.Output.Question...)
}

var errDamaged = errors.New("a stored trace summary is damaged")

// ReadState undoes AppendState.
func (s *Summary) ReadState(state []byte) error {
	varint := func() int64 {
		value, size := binary.Varint(state)
		state = state[max(size, 0):]
		return value
	}
	var previous Claim
	for _, pick := range s.picks() {
		pick.Rank = varint()
		if pick.Rank == 0 {
			continue
		}
		pick.First = previous.First + varint()
		pick.Second = previous.Second + varint()
		if len(state) < 8 {
			return errDamaged
		}
		pick.Span = SpanID(binary.BigEndian.Uint64(state))
		state = state[8:]
		previous = pick.Claim
	}
	services := int(varint())
	labels := strings.Split(string(state), "\x00")
	if services < 0 || services >= len(labels) {
		return errDamaged
	}
	s.Services = labels[:services]
	s.Models = labels[services : len(labels)-1]
	s.Output.Question = labels[len(labels)-1]
	return nil
}
