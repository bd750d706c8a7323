package control

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"syscall"
)

var (
	// Serve responds before it runs a command. A release from before this protocol hangs up instead.
	errNoResponse = errors.New("the running bot is an older version, or is stopping; restart it, then run the command again")
	errCutOff     = errors.New("the bot stopped before it finished the command; run it again")
)

// Call sends a command, copies its output as it comes, and closes the connection.
func Call(ctx context.Context, conn net.Conn, request Request, out io.Writer) (Outcome, error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	body, err := json.Marshal(request)
	if err != nil {
		return Outcome{}, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://daybook/"+request.Name, bytes.NewReader(body))
	if err != nil {
		return Outcome{}, err
	}
	post.Close = true
	_ = post.Write(conn) // if it fails, so does reading the response
	//nolint:bodyclose // closing the connection does that, without reading the rest
	response, err := http.ReadResponse(bufio.NewReader(conn), post)
	if err != nil || response.StatusCode != http.StatusOK {
		return Outcome{}, cmp.Or(ctx.Err(), errNoResponse)
	}
	_, params, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	outcome, err := readParts(multipart.NewReader(response.Body, params["boundary"]), out)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		err = errCutOff
	}
	if err != nil {
		return Outcome{}, cmp.Or(ctx.Err(), err)
	}
	return outcome, nil
}

func readParts(parts *multipart.Reader, out io.Writer) (outcome Outcome, err error) {
	output, err := parts.NextRawPart()
	if err != nil {
		return outcome, err
	}
	if _, err := io.Copy(out, output); err != nil {
		return outcome, err
	}
	last, err := parts.NextRawPart()
	if err != nil {
		return outcome, err
	}
	err = json.NewDecoder(last).Decode(&outcome)
	return outcome, err
}
