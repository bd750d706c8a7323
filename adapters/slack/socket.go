package slack

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"daybook/adapters/internal/lanes"
	"daybook/store/retry"
)

// The SDK's Socket Mode client is not used. It closes one socket before it opens
// the next, drops the acks queued on it, and backs off for minutes. Slack never
// redelivers a click or a command that arrives during such a gap.

const (
	concurrency  = 64               // people whose events are handled at once
	readTimeout  = 30 * time.Second // Slack pings more often than this
	writeTimeout = 5 * time.Second
	redialPause  = 20 * time.Millisecond
)

type envelope struct {
	Type    string          `json:"type,omitempty"`
	ID      string          `json:"envelope_id"`
	Reason  string          `json:"reason,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

type socket struct {
	conn    *websocket.Conn
	writing sync.Mutex
	// reconnect is called when Slack closes the socket or says that it will.
	reconnect func()
}

// runSocketMode keeps a socket open until the session ends or the app token is refused.
func (p *Platform) runSocketMode(s *session, stop func()) error {
	events := lanes.New(concurrency)
	var readers sync.WaitGroup
	defer func() { stop(); readers.Wait(); events.Wait() }()
	for {
		var conn *websocket.Conn
		err := p.retryConnect(s.ctx, func() (err error) {
			conn, err = p.dial(s.ctx)
			return err
		})
		if err != nil {
			if conn != nil { // the session ended just as it opened
				conn.Close()
			}
			return err
		}
		connected, reconnect := context.WithCancel(s.ctx)
		readers.Go(func() { p.read(s, &socket{conn: conn, reconnect: reconnect}, events) })
		<-connected.Done()
		if !retry.Sleep(s.ctx, redialPause) {
			return s.ctx.Err()
		}
	}
}

func (p *Platform) socketURL(ctx context.Context) (address string, err error) {
	err = p.call(ctx, "apps.connections.open", func() (err error) {
		_, address, err = p.api.StartSocketModeContext(ctx)
		return err
	})
	return address, nameCredential(err, "app_token", findAppToken)
}

func (p *Platform) dial(ctx context.Context) (*websocket.Conn, error) {
	address, err := p.socketURL(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	conn, _, err := websocket.DefaultDialer.DialContext(ctx, address, nil) //nolint:bodyclose // the dialer closes it
	if err != nil {
		return nil, fmt.Errorf("slack socket: %w", err)
	}
	return conn, nil
}

// read serves one socket until it closes, which may be after the next one has opened.
func (p *Platform) read(s *session, sock *socket, events *lanes.Queue) {
	conn := sock.conn
	defer sock.reconnect()
	defer conn.Close()
	defer context.AfterFunc(s.ctx, func() { conn.Close() })()

	extendDeadline := func() { _ = conn.SetReadDeadline(time.Now().Add(readTimeout)) }
	pong := conn.PingHandler()
	conn.SetPingHandler(func(data string) error { extendDeadline(); return pong(data) })
	conn.SetReadLimit(maxPayload)
	for {
		extendDeadline()
		_, frame, err := conn.ReadMessage()
		if err != nil {
			if s.ctx.Err() == nil {
				p.log.Info("socket closed", "error", err)
			}
			return
		}
		var e envelope
		switch err := json.Unmarshal(frame, &e); {
		case err != nil:
			p.log.Warn("unreadable socket frame", "error", err)
		case e.Type == "hello":
			p.log.Info("connected by Socket Mode")
		case e.Type == "disconnect":
			p.log.Info("Slack asks for a new socket", "reason", e.Reason)
			sock.reconnect()
		case e.ID != "":
			p.dispatch(s, sock, events, e)
		}
	}
}

func (p *Platform) dispatch(s *session, sock *socket, events *lanes.Queue, e envelope) {
	in := p.decode(e.Type, e.Payload)
	queued := events.Add(string(in.From), len(e.Payload), func() {
		if s.ctx.Err() == nil {
			p.handleAndAck(s.ctx, s, in, func(payload []byte) error { return sock.ack(e.ID, payload) })
		}
	})
	if !queued {
		p.log.Warn("too many events are waiting; leaving one unacknowledged")
	}
}

func (s *socket) ack(id string, payload []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	err := s.conn.WriteJSON(envelope{ID: id, Payload: payload})
	if err != nil {
		s.conn.Close() // no later write would work either
	}
	return err
}
