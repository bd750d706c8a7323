package fakeslack

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

const (
	maxSockets   = 10
	maxAck       = 20 << 10
	pingInterval = 5 * time.Second
)

type socket struct {
	conn   *websocket.Conn
	closed chan struct{}

	mu      sync.Mutex // also for writing
	pending map[string]chan []byte
}

func (w *Workspace) connectionsOpen(url.Values) (object, error) {
	ticket := w.newID("ticket")
	w.link.tickets[ticket] = true
	return object{"url": "ws" + strings.TrimPrefix(w.server.URL, "http") + "/socket?ticket=" + ticket}, nil
}

func (w *Workspace) serveSocket(rw http.ResponseWriter, r *http.Request) {
	w.routines.Add(1)
	defer w.routines.Done()
	w.mu.Lock()
	admitted := w.link.tickets[r.FormValue("ticket")] && len(w.link.sockets) < maxSockets
	delete(w.link.tickets, r.FormValue("ticket"))
	if !admitted {
		w.fault("socket: a used ticket, or over %d connections", maxSockets)
	}
	w.mu.Unlock()
	if !admitted {
		http.Error(rw, "refused", http.StatusForbidden)
		return
	}
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	conn, err := upgrader.Upgrade(rw, r, nil)
	if err != nil {
		return
	}
	s := &socket{conn: conn, closed: make(chan struct{}), pending: map[string]chan []byte{}}
	_ = s.write(object{"type": "hello", "num_connections": 1})
	w.mu.Lock()
	w.link.sockets = append(w.link.sockets, s)
	w.connected()
	w.mu.Unlock()
	w.routines.Go(func() { s.ping(w.closed) })

	w.readAcks(s)
	w.mu.Lock()
	w.link.sockets = slices.DeleteFunc(w.link.sockets, func(other *socket) bool { return other == s })
	w.mu.Unlock()
	close(s.closed)
}

func (s *socket) ping(stop <-chan struct{}) {
	defer s.conn.Close()
	for {
		select {
		case <-time.After(pingInterval):
			_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(time.Second))
		case <-s.closed:
			return
		case <-stop:
			return
		}
	}
}

func (w *Workspace) readAcks(s *socket) {
	for {
		_, frame, err := s.conn.ReadMessage()
		if err != nil {
			return
		}
		var ack struct {
			ID      string `json:"envelope_id"`
			Payload json.RawMessage
		}
		if json.Unmarshal(frame, &ack) != nil || len(frame) >= maxAck {
			w.mu.Lock()
			w.fault("socket: an unreadable or oversized ack of %d bytes", len(frame))
			w.mu.Unlock()
			continue
		}
		s.mu.Lock()
		if waiting, ok := s.pending[ack.ID]; ok {
			waiting <- ack.Payload
			delete(s.pending, ack.ID)
		}
		s.mu.Unlock()
	}
}

func (s *socket) write(frame object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conn.WriteJSON(frame)
}

func (s *socket) send(id string, d *delivery, retry int) ([]byte, error) {
	acked := make(chan []byte, 1)
	s.mu.Lock()
	s.pending[id] = acked
	s.mu.Unlock()
	frame := object{"type": d.kind, "envelope_id": id, "payload": d.payload, "retry_attempt": retry, "accepts_response_payload": d.kind != "events_api"}
	if s.write(frame) != nil {
		return nil, errNoBot
	}
	select {
	case answer := <-acked:
		return answer, nil
	case <-s.closed:
		if len(acked) > 0 {
			return <-acked, nil
		}
		return nil, errNoBot
	case <-time.After(ackDeadline):
		return nil, errLate
	}
}

// Sockets counts the open Socket Mode connections.
func (w *Workspace) Sockets() int { return len(w.sockets()) }

func (w *Workspace) sockets() []*socket {
	defer w.lock()()
	return slices.Clone(w.link.sockets)
}

// DropSockets cuts every connection without warning.
func (w *Workspace) DropSockets() {
	for _, s := range w.sockets() {
		s.conn.Close()
		<-s.closed
	}
}

// WarnSockets tells every connection that it will soon close, and leaves it open.
func (w *Workspace) WarnSockets() {
	for _, s := range w.sockets() {
		_ = s.write(object{"type": "disconnect", "reason": "warning"})
	}
}
