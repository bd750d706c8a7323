package control

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// serving returns the store's folder, and a function that stops the server and waits for it.
func serving(t *testing.T, handle Handler) (dir string, stop func()) {
	dir = t.TempDir()
	socket, err := Listen(dir)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		assert.NoError(t, Serve(ctx, socket, handle))
	}()
	stop = func() { cancel(); <-stopped }
	t.Cleanup(stop)
	return dir, stop
}

func call(ctx context.Context, t *testing.T, dir string, out io.Writer) (Outcome, error) {
	conn, err := Dial(ctx, dir)
	require.NoError(t, err)
	return Call(ctx, conn, Request{Name: "export", Args: []byte(`{"Team":"web"}`), Who: "operator:美"}, out)
}

type writerFunc func([]byte) error

func (w writerFunc) Write(p []byte) (int, error) { return len(p), w(p) }

// endless writes until it cannot.
func endless(_ context.Context, _ Request, out io.Writer) Outcome {
	for {
		if _, err := out.Write(make([]byte, 1<<16)); err != nil {
			return Outcome{}
		}
	}
}

func TestOutputAndOutcomeArriveWhole(t *testing.T) {
	want := Outcome{Stderr: "a note\n", Error: strings.Repeat("no such job\n", 10_000), Refused: true}
	for _, output := range []string{"", "\r\n", strings.Repeat("\x00\xff\r\n--", 1<<18)} {
		dir, _ := serving(t, func(_ context.Context, request Request, out io.Writer) Outcome {
			assert.Equal(t, Request{Name: "export", Args: []byte(`{"Team":"web"}`), Who: "operator:美"}, request)
			_, _ = io.WriteString(out, output)
			return want
		})
		var got bytes.Buffer
		outcome, err := call(t.Context(), t, dir, &got)
		require.NoError(t, err)
		assert.Equal(t, want, outcome)
		assert.True(t, output == got.String(), "%d bytes came of %d", got.Len(), len(output))
	}
}

func TestHangingUpCancelsTheCommand(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	cancelled := make(chan struct{})
	dir, _ := serving(t, func(ctx context.Context, _ Request, _ io.Writer) Outcome {
		interrupt()
		<-ctx.Done()
		close(cancelled)
		return Outcome{}
	})
	_, err := call(ctx, t, dir, io.Discard)
	assert.ErrorIs(t, err, context.Canceled)
	<-cancelled
}

func TestOutputThatIsCutOffIsAFailure(t *testing.T) {
	dir, stop := serving(t, endless)
	full := errors.New("the disk is full")
	_, err := call(t.Context(), t, dir, writerFunc(func([]byte) error { return full }))
	assert.ErrorIs(t, err, full)

	_, err = call(t.Context(), t, dir, writerFunc(func([]byte) error { stop(); return nil }))
	assert.ErrorIs(t, err, errCutOff)
}

func TestAPanicIsTheCommandsError(t *testing.T) {
	dir, _ := serving(t, func(context.Context, Request, io.Writer) Outcome { panic("oops") })
	outcome, err := call(t.Context(), t, dir, io.Discard)
	require.NoError(t, err)
	assert.Equal(t, "internal error: oops", outcome.Error)
}

func TestABotThatExpectsGobMustBeRestarted(t *testing.T) {
	dir := t.TempDir()
	socket, err := Listen(dir)
	require.NoError(t, err)
	defer socket.Close()
	go func() {
		if conn, err := socket.Accept(); err == nil {
			_ = gob.NewDecoder(conn).Decode(new(Request))
			conn.Close()
		}
	}()
	_, err = call(t.Context(), t, dir, io.Discard)
	assert.ErrorContains(t, err, "restart it")
}
