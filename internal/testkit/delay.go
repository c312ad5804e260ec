package testkit

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"sync/atomic"
	"time"
)

// DistantDatabase is a proxy on loopback that adds a delay to each round trip to PostgreSQL.
type DistantDatabase struct {
	URL   string
	Trips atomic.Int64 // how often a client has spoken after the server had

	listener net.Listener
	server   string
	delay    time.Duration
	recorded atomic.Pointer[Output]
}

// AtDistance puts a database behind a proxy.
func AtDistance(database string, delay time.Duration) (*DistantDatabase, error) {
	address, err := url.Parse(database)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d := &DistantDatabase{listener: listener, server: address.Host, delay: delay}
	address.Host = listener.Addr().String()
	d.URL = address.String()
	go d.serve()
	return d, nil
}

// Record collects all that the server says from now on.
func (d *DistantDatabase) Record() *Output {
	d.recorded.Store(&Output{})
	return d.recorded.Load()
}

// Close takes no more connections. Those that are open end with their clients.
func (d *DistantDatabase) Close() { _ = d.listener.Close() }

func (d *DistantDatabase) serve() {
	for {
		client, err := d.listener.Accept()
		if err != nil {
			return
		}
		go d.relay(client)
	}
}

func (d *DistantDatabase) relay(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", d.server)
	if err != nil {
		return
	}
	var wasAnswered atomic.Bool
	go func() {
		defer server.Close()
		eachRead(client, func(data []byte) {
			if wasAnswered.Swap(false) {
				d.Trips.Add(1)
			}
			_, _ = server.Write(data) // the other direction meets the failure too
		})
	}()

	// Each part is timed from its own arrival, so a long answer is delayed only once.
	type part struct {
		data []byte
		due  time.Time
	}
	onTheWay := make(chan part, 1024)
	go func() {
		defer close(onTheWay)
		eachRead(server, func(data []byte) { onTheWay <- part{bytes.Clone(data), time.Now().Add(d.delay)} })
	}()
	for next := range onTheWay {
		time.Sleep(time.Until(next.due))
		wasAnswered.Store(true)
		if recorded := d.recorded.Load(); recorded != nil {
			_, _ = recorded.Write(next.data)
		}
		_, _ = client.Write(next.data)
	}
}

func eachRead(from io.Reader, use func([]byte)) {
	buffer := make([]byte, 64<<10)
	for {
		size, err := from.Read(buffer)
		if err != nil {
			return
		}
		use(buffer[:size])
	}
}
