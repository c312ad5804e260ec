package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"
)

// post sends every request as protobuf, and returns when the last is answered. The senders share the cores
// with the server, so they do without Go's HTTP client, and the kernel sends each body straight from the file.
func (s *spool) post(address, key string, senders int) {
	target := must(url.Parse(address))
	head := fmt.Sprintf("POST %s HTTP/1.1\r\nHost: %s\r\n", target.Path, target.Host)
	head += "Content-Type: application/x-protobuf\r\n"
	if key != "" {
		head += "Authorization: Bearer " + key + "\r\n"
	}
	posters := make([]*poster, senders)
	for i := range posters {
		posters[i] = &poster{host: target.Host, head: head, file: must(os.Open(s.file.Name()))}
		defer posters[i].close()
	}
	share(senders, len(s.requests), func(sender, index int) { posters[sender].post(s.requests[index]) })
}

// poster is one sender, with a connection and a place in the spool of its own.
type poster struct {
	host, head string
	file       *os.File
	conn       net.Conn
	replies    *bufio.Reader
}

func (p *poster) post(request spooled) {
	if p.conn == nil {
		p.conn = must(net.Dial("tcp", p.host))
		p.replies = bufio.NewReader(p.conn)
	}
	check(p.conn.SetDeadline(time.Now().Add(5 * time.Minute)))
	must(fmt.Fprintf(p.conn, "%sContent-Length: %d\r\n\r\n", p.head, request.length))
	must(p.file.Seek(request.offset, io.SeekStart))
	must(io.CopyN(p.conn, p.file, request.length))

	reply, err := http.ReadResponse(p.replies, nil)
	check(err)
	body := must(io.ReadAll(reply.Body))
	check(reply.Body.Close())
	expect(reply.StatusCode == http.StatusOK, "an export answered %d %.300q", reply.StatusCode, body)
	if reply.Close {
		p.hangUp()
	}
}

func (p *poster) hangUp() {
	if p.conn != nil {
		_ = p.conn.Close()
		p.conn = nil
	}
}

func (p *poster) close() {
	p.hangUp()
	_ = p.file.Close()
}
