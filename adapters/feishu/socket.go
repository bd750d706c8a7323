package feishu

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	larkws "github.com/larksuite/oapi-sdk-go/v3/ws"

	"daybook/adapters/feishu/openapi"
	"daybook/adapters/internal/lanes"
	"daybook/bot/chat"
	"daybook/store/retry"
)

const (
	maxPayload   = 1 << 20 // a text message may be 150 KB, escaped twice and encrypted
	maxParts     = 256
	partsTTL     = 5 * time.Second
	writeTimeout = 10 * time.Second
	concurrency  = 512 // people whose events are handled at once
	drainTimeout = 10 * time.Second
)

var errDropped = errors.New("the long connection dropped")

// socket is one long connection. It uses the SDK's frames but not its client, which
// loses split events to a race, reorders messages and hides when an ack has left.
type socket struct {
	conn      *websocket.Conn
	writing   sync.Mutex
	pingEvery atomic.Int64 // seconds
	split     map[string]*splitEvent
}

type splitEvent struct {
	parts [][]byte
	began time.Time
}

// listen serves one connection until it drops or ctx ends, and answers what it has read before closing it.
func (p *Platform) listen(ctx context.Context, handle chat.Handler) error {
	s, service, err := p.dial(ctx)
	if err != nil {
		return err
	}
	defer s.conn.Close()
	p.log.InfoContext(ctx, "feishu: connected")
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go s.keepAlive(ctx, service)
	events := lanes.New(concurrency)
	var abandoned atomic.Bool
	defer func() {
		// A long backlog must not delay the next connection. Feishu redelivers the messages that are left.
		timer := time.AfterFunc(drainTimeout, func() { abandoned.Store(true) })
		events.Wait()
		timer.Stop()
	}()
	for {
		frame, err := s.next(ctx)
		if err != nil {
			return fmt.Errorf("%w: %w", errDropped, err)
		}
		var e envelope
		if err := json.Unmarshal(frame.Payload, &e); err != nil {
			p.log.WarnContext(ctx, "feishu: unreadable event", "error", err)
		}
		in, began := p.decode(e), time.Now()
		queued := events.Add(string(in.From), len(frame.Payload), func() {
			if !abandoned.Load() {
				p.handleAndAck(ctx, handle, in, func(body []byte, ok bool) { s.acknowledge(frame, began, body, ok) })
			}
		})
		if !queued {
			p.log.WarnContext(ctx, "feishu: too many events are waiting; leaving one unacknowledged")
		}
	}
}

func (p *Platform) dial(ctx context.Context) (s *socket, service int32, err error) {
	var answer struct{ Data larkws.Endpoint }
	credentials := larkws.BootstrapRequest{AppID: p.config.AppID, AppSecret: p.config.AppSecret}
	if err := p.api.PostCredentials(ctx, larkws.GenEndpointUri, credentials, &answer); err != nil {
		// Its codes do not tell a wrong secret from a passing fault; the token endpoint's do.
		if openapi.CodeOf(err) != 0 {
			err = errors.Join(p.api.Authenticate(ctx), err)
		}
		return nil, 0, err
	}
	address, err := url.Parse(answer.Data.Url)
	if err != nil {
		return nil, 0, errors.New("the long connection's address is unreadable") // and holds a ticket, so it stays out of the log
	}
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: writeTimeout}
	conn, resp, err := dialer.DialContext(ctx, answer.Data.Url, nil)
	if resp != nil {
		resp.Body.Close()
		if err != nil {
			err = fmt.Errorf("%w: HTTP %d %s", err, resp.StatusCode, resp.Header.Get(larkws.HeaderHandshakeMsg))
		}
	}
	if err != nil {
		return nil, 0, err
	}
	conn.SetReadLimit(maxPayload)
	s = &socket{conn: conn, split: map[string]*splitEvent{}}
	s.pingEvery.Store(90)
	s.configure(answer.Data.ClientConfig)
	id, _ := strconv.ParseInt(address.Query().Get(larkws.ServiceID), 10, 32)
	return s, int32(id), nil
}

func (s *socket) configure(config *larkws.ClientConfig) {
	if config != nil && config.PingInterval > 0 {
		s.pingEvery.Store(int64(config.PingInterval))
	}
}

func (s *socket) pingInterval() time.Duration { return time.Duration(s.pingEvery.Load()) * time.Second }

// keepAlive pings until ctx ends, and then wakes the reader.
func (s *socket) keepAlive(ctx context.Context, service int32) {
	for {
		s.write(larkws.NewPingFrame(service))
		if !retry.Sleep(ctx, s.pingInterval()) {
			_ = s.conn.NetConn().SetReadDeadline(time.Now())
			return
		}
	}
}

// next returns the next whole event.
func (s *socket) next(ctx context.Context) (*larkws.Frame, error) {
	for {
		_ = s.conn.SetReadDeadline(time.Now().Add(2*s.pingInterval() + 5*time.Second))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		_, data, err := s.conn.ReadMessage()
		if err != nil {
			return nil, err
		}
		frame := &larkws.Frame{}
		if err := frame.Unmarshal(data); err != nil {
			return nil, err
		}
		switch larkws.MessageType(larkws.Headers(frame.Headers).GetString(larkws.HeaderType)) {
		case larkws.MessageTypePong:
			var config larkws.ClientConfig
			if json.Unmarshal(frame.Payload, &config) == nil {
				s.configure(&config)
			}
		case larkws.MessageTypeEvent:
			if s.join(frame) {
				return frame, nil
			}
		}
	}
}

// join reports whether frame completes its event, and then gives it the whole payload.
func (s *socket) join(frame *larkws.Frame) bool {
	headers := larkws.Headers(frame.Headers)
	id, sum, seq := headers.GetString(larkws.HeaderMessageID), headers.GetInt(larkws.HeaderSum), headers.GetInt(larkws.HeaderSeq)
	if sum <= 1 {
		return true
	}
	maps.DeleteFunc(s.split, func(_ string, event *splitEvent) bool { return time.Since(event.began) > partsTTL })
	if s.split[id] == nil {
		s.split[id] = &splitEvent{make([][]byte, min(sum, maxParts)), time.Now()}
	}
	parts := s.split[id].parts
	if sum != len(parts) || seq < 0 || seq >= sum {
		return false
	}
	parts[seq] = frame.Payload
	for _, part := range parts {
		if part == nil {
			return false
		}
	}
	delete(s.split, id)
	frame.Payload = bytes.Join(parts, nil)
	return true
}

func (s *socket) acknowledge(frame *larkws.Frame, began time.Time, body []byte, ok bool) {
	ack := larkws.Response{StatusCode: http.StatusOK, Data: body}
	if !ok {
		ack.StatusCode = http.StatusInternalServerError
	}
	frame.Payload, _ = json.Marshal(ack) // a number and bytes always encode
	frame.Headers = append(frame.Headers, larkws.Header{Key: larkws.HeaderBizRt, Value: strconv.FormatInt(time.Since(began).Milliseconds(), 10)})
	s.write(frame)
}

// write closes a connection that fails, which the reader then reports.
func (s *socket) write(frame *larkws.Frame) {
	data, err := frame.Marshal()
	s.writing.Lock()
	defer s.writing.Unlock()
	if err != nil || s.conn.SetWriteDeadline(time.Now().Add(writeTimeout)) != nil || s.conn.WriteMessage(websocket.BinaryMessage, data) != nil {
		s.conn.Close()
	}
}
