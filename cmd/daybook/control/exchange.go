package control

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
)

// Request is one command.
type Request struct {
	Name string
	Args json.RawMessage
	Who  string // for the audit log
}

// Outcome is how a command ended.
type Outcome struct {
	Error   string
	Refused bool // the fault was in what the operator gave
}

// Handler runs a command. Its context ends if the operator hangs up.
type Handler func(ctx context.Context, request Request, out, errs io.Writer) Outcome

// A frame is some output, or else the outcome.
type frame struct {
	Out, Errs []byte
	Last      bool
	Outcome   Outcome
}

const maxFrame = 1 << 20

// Serve answers until ctx ends, and then waits for the commands that it interrupted.
func Serve(ctx context.Context, socket net.Listener, handle Handler) error {
	var running sync.WaitGroup
	defer running.Wait()
	closeOnce := sync.OnceFunc(func() { socket.Close() })
	defer closeOnce()
	defer context.AfterFunc(ctx, closeOnce)()
	for {
		conn, err := socket.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		if err != nil {
			return err
		}
		running.Go(func() { answer(ctx, conn, handle) })
	}
}

func answer(ctx context.Context, conn net.Conn, handle Handler) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { conn.Close() })
	var request Request
	if gob.NewDecoder(conn).Decode(&request) != nil {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		hangUp()
	}()
	frames := gob.NewEncoder(conn)
	defer func() {
		// A fault in a command must not take the bot down.
		if cause := recover(); cause != nil {
			_ = frames.Encode(frame{Last: true, Outcome: Outcome{Error: fmt.Sprint("internal error: ", cause)}})
		}
	}()
	outcome := handle(ctx, request, stream{frames, false}, stream{frames, true})
	_ = frames.Encode(frame{Last: true, Outcome: outcome})
}

type stream struct {
	frames *gob.Encoder
	errs   bool
}

func (s stream) Write(p []byte) (written int, err error) {
	for chunk := range slices.Chunk(p, maxFrame) {
		f := frame{Out: chunk}
		if s.errs {
			f = frame{Errs: chunk}
		}
		if err := s.frames.Encode(f); err != nil {
			return written, err
		}
		written += len(chunk)
	}
	return written, nil
}

// Call sends a command, copies its output as it comes, and closes the connection.
func Call(ctx context.Context, conn net.Conn, request Request, out, errs io.Writer) (Outcome, error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	lost := func(err error) error {
		return cmp.Or(ctx.Err(), fmt.Errorf("the bot stopped before it finished the command; run it again (%w)", err))
	}
	if err := gob.NewEncoder(conn).Encode(request); err != nil {
		return Outcome{}, lost(err)
	}
	for frames := gob.NewDecoder(conn); ; {
		var f frame
		err := frames.Decode(&f)
		switch {
		case err != nil:
			err = lost(err)
		case f.Last:
			return f.Outcome, nil
		case len(f.Errs) > 0:
			_, err = errs.Write(f.Errs)
		default:
			_, err = out.Write(f.Out)
		}
		if err != nil {
			return Outcome{}, err
		}
	}
}
