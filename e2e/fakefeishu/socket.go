package fakefeishu

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	larkws "github.com/larksuite/oapi-sdk-go/v3/ws"
)

const serviceID = 7

// socket is one long connection.
type socket struct {
	conn    *websocket.Conn
	gone    chan struct{}
	writing sync.Mutex
	waiting sync.Map // by message id, the channel for its acknowledgement
}

func clientConfig() Object {
	return Object{"ReconnectCount": -1, "ReconnectInterval": 90, "ReconnectNonce": 25, "PingInterval": 90}
}

func (w *Workspace) bootstrap(r Request) Answer {
	var body larkws.BootstrapRequest
	if !r.decode(&body) || body.AppID != AppID || body.AppSecret != AppSecret {
		return Answer{Status: http.StatusOK, Code: 1000040345, Message: "app_id or app_secret is invalid"}
	}
	address := fmt.Sprintf("ws%s/ws?device_id=%s&service_id=%d", strings.TrimPrefix(w.URL, "http"), w.newID(""), serviceID)
	return Answer{Data: Object{"URL": address, "ClientConfig": clientConfig()}}
}

// DropSockets cuts every long connection without warning.
func (w *Workspace) DropSockets() {
	w.locked(func() {
		for _, s := range w.sockets {
			s.conn.Close()
		}
		w.sockets = nil
	})
}

// Connected reports whether a bot holds a long connection.
func (w *Workspace) Connected() (connected bool) {
	w.locked(func() { connected = len(w.sockets) > 0 })
	return connected
}

func (w *Workspace) accept(out http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(out, r, nil)
	if err != nil {
		return
	}
	s := &socket{conn: conn, gone: make(chan struct{})}
	w.locked(func() { w.sockets, w.met = append(w.sockets, s), true })
	defer func() {
		w.locked(func() { w.sockets = slices.DeleteFunc(w.sockets, func(other *socket) bool { return other == s }) })
		conn.Close()
		close(s.gone)
	}()
	for {
		kind, data, err := conn.ReadMessage()
		if err != nil {
			return
		}
		var frame larkws.Frame
		if kind != websocket.BinaryMessage || frame.Unmarshal(data) != nil || frame.Service != serviceID {
			w.locked(func() { w.fault("a frame is malformed or names the wrong service") })
			return
		}
		headers := larkws.Headers(frame.Headers)
		if frame.Method == int32(larkws.FrameTypeControl) && headers.GetString("type") == "ping" {
			s.write(larkws.Frame{Service: serviceID, Headers: larkws.Headers{{Key: "type", Value: "pong"}}, Payload: []byte(encode(clientConfig()))})
		} else if ack, ok := s.waiting.LoadAndDelete(headers.GetString("message_id")); ok {
			ack.(chan []byte) <- frame.Payload
		}
	}
}

// write leaves a failure for the reader to notice.
func (s *socket) write(frame larkws.Frame) {
	data, _ := frame.Marshal()
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.conn.WriteMessage(websocket.BinaryMessage, data)
}

// push delivers over one connection, chosen at random.
func (w *Workspace) push(payload []byte) ([]byte, error) {
	var s *socket
	var id string
	w.locked(func() {
		if len(w.sockets) > 0 {
			s, id = w.sockets[rand.N(len(w.sockets))], w.newID("frame_")
		}
	})
	if s == nil {
		return nil, errAway
	}
	acked := make(chan []byte, 1)
	s.waiting.Store(id, acked)
	defer s.waiting.Delete(id)
	parts := [][]byte{payload}
	if w.options.SplitFrames {
		parts = [][]byte{payload[:len(payload)/2], payload[len(payload)/2:]}
	}
	for _, seq := range rand.Perm(len(parts)) {
		s.write(larkws.Frame{Service: serviceID, Method: int32(larkws.FrameTypeData), Payload: parts[seq], Headers: larkws.Headers{
			{Key: "type", Value: "event"}, {Key: "message_id", Value: id},
			{Key: "sum", Value: strconv.Itoa(len(parts))}, {Key: "seq", Value: strconv.Itoa(seq)},
		}})
	}
	select {
	case ack := <-acked:
		return readAck(ack)
	case <-s.gone:
		if len(acked) > 0 {
			return readAck(<-acked)
		}
		return nil, errAway
	case <-time.After(ackDeadline):
		return nil, errLate
	}
}

func readAck(payload []byte) ([]byte, error) {
	var ack larkws.Response
	if err := json.Unmarshal(payload, &ack); err != nil || ack.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%w: %s", errRefused, payload)
	}
	return ack.Data, nil
}
