// Package control carries an operator's command to the bot that holds the store, and its output back,
// by HTTP on a socket in the store's folder.
package control

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
)

const (
	// folderName holds the socket. The folder's mode is what keeps others out, from before the socket exists.
	folderName = "daybook.control"
	socketName = "socket"
	// maxAddress is what every system allows in a socket's address.
	maxAddress = 100
)

// Listen opens the socket in a store's folder. The caller holds that store, so any older socket is stale.
func Listen(storeDir string) (net.Listener, error) {
	dir := filepath.Join(storeDir, folderName)
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return nil, err
	}
	socket, err := withAddress(dir, func(address string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Name: address})
	})
	if err != nil {
		return nil, err
	}
	socket.SetUnlinkOnClose(false)
	return listener{socket, dir}, nil
}

type listener struct {
	net.Listener
	dir string
}

func (l listener) Close() error { return errors.Join(l.Listener.Close(), os.RemoveAll(l.dir)) }

// Dial reaches the bot that runs on a store's folder.
func Dial(ctx context.Context, storeDir string) (net.Conn, error) {
	return withAddress(filepath.Join(storeDir, folderName), func(address string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", address)
	})
}

// withAddress calls use with the socket's address. A path that is too long for one goes through a temporary symlink.
func withAddress[T any](dir string, use func(address string) (T, error)) (none T, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return none, err
	}
	if address := filepath.Join(dir, socketName); len(address) <= maxAddress {
		return use(address)
	}
	short, err := os.MkdirTemp("", "daybook")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(short)
	link := filepath.Join(short, "s")
	if err := os.Symlink(dir, link); err != nil {
		return none, err
	}
	return use(filepath.Join(link, socketName))
}
