package kernel

import (
	"context"
	"io"
	"log"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-zeromq/zmq4"
	"golang.org/x/sync/errgroup"

	"github.com/lgg-go/lggbench/lgg/internal/gocell"
)

// A channel carries messages between Jupyter and gonb.
type channel struct{ jupyter, gonb zmq4.Socket }

// openChannel listens for Jupyter, and waits until gonb listens.
func openChannel(ctx context.Context, jupyterAddress, gonbAddress string) (channel, error) {
	quiet := zmq4.WithLogger(log.New(io.Discard, "", 0))
	c := channel{
		jupyter: zmq4.NewRouter(ctx, quiet),
		// gonb asks for input along the route by which the cell came, so both channels have one identity.
		gonb: zmq4.NewDealer(ctx, quiet, zmq4.WithID(zmq4.SocketIdentity("lgg")),
			zmq4.WithDialerRetry(10*time.Millisecond), zmq4.WithDialerMaxRetries(-1)),
	}
	if err := c.gonb.Dial(gonbAddress); err != nil {
		return c, err
	}
	return c, c.jupyter.Listen(jupyterAddress)
}

// A relay passes messages both ways. It tells the session which cell is running, and answers Tab and Shift-Tab.
//
// gonb could ask gopls for those answers. But it waits 12 seconds before it connects, loses the cursor
// at the end of a declaration, and hands over an unfinished cell without the imports that it needs.
type relay struct {
	session      gocell.Session
	key          string
	shell, stdin channel
}

// mostWaiting is the most requests that may wait their turn, as in gonb.
const mostWaiting = 10_000

// run returns when a socket fails or ctx ends.
func (r relay) run(ctx context.Context) error {
	requests, replies := make(chan message, mostWaiting), make(chan message, mostWaiting)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.pass(r.stdin.jupyter, r.stdin.gonb, "", nil) })
	group.Go(func() error { return r.pass(r.stdin.gonb, r.stdin.jupyter, "", nil) })
	group.Go(func() error { return r.pass(r.shell.jupyter, r.shell.gonb, "_request", requests) })
	group.Go(func() error { return r.pass(r.shell.gonb, r.shell.jupyter, "_reply", replies) })
	group.Go(func() error { return r.takeTurns(ctx, requests, replies) })
	<-ctx.Done()
	return context.Cause(ctx)
}

// pass sends each signed message on, or to held if it is about code and its kind has that suffix.
func (r relay) pass(from, to zmq4.Socket, suffix string, held chan<- message) error {
	for {
		received, err := from.Recv()
		if err != nil {
			return err
		}
		m, ok := readMessage(received.Frames, r.key)
		if !ok {
			continue
		}
		switch strings.TrimSuffix(m.kind(), suffix) {
		case "execute", "complete", "inspect":
			if held != nil {
				held <- m
				continue
			}
		}
		send(to, m)
	}
}

// send drops a message whose recipient has gone, as a ZeroMQ socket would.
func send(to zmq4.Socket, m message) { _ = to.SendMulti(zmq4.NewMsgFrom(m.frames...)) }

// takeTurns gives gonb one request at a time, so that the session's files are those of the cell that it is building.
func (r relay) takeTurns(ctx context.Context, requests, replies <-chan message) error {
	for request := range requests {
		answer, err := r.prepare(ctx, request)
		if err != nil {
			return err
		}
		send(r.shell.gonb, request)
		reply := <-replies
		if answer != nil {
			reply.set(answer)
		}
		send(r.shell.jupyter, reply)
	}
	return nil
}

// prepare readies a request for gonb, and returns the fields that replace those of gonb's reply.
func (r relay) prepare(ctx context.Context, request message) (answer fields, err error) {
	code, before, after := request.code()
	switch request.kind() {
	case "execute_request":
		code, err = r.session.Begin(code)
		request.set(fields{"code": code})
		return nil, err
	case "complete_request":
		start, names := r.session.Complete(ctx, before)
		end := utf8.RuneCountInString(before)
		answer = fields{
			"matches": append([]string{}, names...), "cursor_start": end - utf8.RuneCountInString(start),
			"cursor_end": end,
		}
	case "inspect_request":
		help := r.session.Help(ctx, before, after)
		answer = fields{"found": help != "", "data": fields{"text/markdown": help, "text/plain": help}}
	}
	// gonb must still say that it is busy and then idle. For a cell that is not Go, it does no more.
	request.set(fields{"code": "%%script", "cursor_pos": 0})
	return answer, nil
}
