package serve

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The limits of a connection.
const (
	requestTimeout  = 10 * time.Second
	idleTimeout     = time.Minute
	shutdownTimeout = 5 * time.Second
	// maxHeaderBytes has room for a task and a subject of the greatest length, escaped.
	maxHeaderBytes = 64 << 10
)

// Endpoint says where and how to listen.
type Endpoint struct {
	// Address is HOST:PORT.
	Address           string
	CertFile, KeyFile string
	// Insecure allows plain HTTP beyond loopback.
	Insecure bool
}

// ErrNeedsTLS is returned before any port is opened.
var ErrNeedsTLS = errors.New("beyond loopback, tokens and context would cross the network in the clear")

// Listener is an open port.
type Listener struct {
	net.Listener
	// URL has no path.
	URL string
	// Hosts are the names in its address and certificate.
	Hosts []string
}

// Listen opens the port.
func (e Endpoint) Listen() (*Listener, error) {
	host, _, err := net.SplitHostPort(e.Address)
	if err != nil {
		return nil, fmt.Errorf("the address to listen on must be HOST:PORT: %w", err)
	}
	secure := e.CertFile != "" || e.KeyFile != ""
	if !isLoopback(host) && !secure && !e.Insecure {
		return nil, ErrNeedsTLS
	}
	var pair tls.Certificate
	if secure {
		if pair, err = tls.LoadX509KeyPair(e.CertFile, e.KeyFile); err != nil {
			return nil, fmt.Errorf("cannot load the TLS certificate and key: %w", err)
		}
	}
	port, err := net.Listen("tcp", e.Address)
	if err != nil {
		return nil, err
	}
	if !secure {
		return &Listener{port, "http://" + port.Addr().String(), []string{host}}, nil
	}
	hosts := append([]string{host}, pair.Leaf.DNSNames...)
	for _, ip := range pair.Leaf.IPAddresses {
		hosts = append(hosts, ip.String())
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	return &Listener{tls.NewListener(port, config), "https://" + port.Addr().String(), hosts}, nil
}

// Serve answers requests until ctx ends, and then lets those in progress finish.
func (b *Broker) Serve(ctx context.Context, port net.Listener) error {
	server := &http.Server{
		Handler: b, MaxHeaderBytes: maxHeaderBytes, DisableGeneralOptionsHandler: true,
		ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout, IdleTimeout: idleTimeout,
		ErrorLog: log.New(warnWriter(b.opts.Warn), "", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(port) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}

type warnWriter func(error)

func (warn warnWriter) Write(line []byte) (int, error) {
	warn(errors.New(strings.TrimSpace(string(line))))
	return len(line), nil
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host) // the zero address is not loopback
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

func hostname(hostPort string) string { return (&url.URL{Host: hostPort}).Hostname() }

// knowsHost stops a web page from reaching the broker through a name that it has pointed here.
func (b *Broker) knowsHost(r *http.Request) bool {
	host := hostname(r.Host)
	if isLoopback(host) || host != "" && slices.ContainsFunc(b.opts.Hosts, func(name string) bool { return strings.EqualFold(hostname(name), host) }) {
		return true
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return ok && hostname(local.String()) == host
}

// sameOrigin holds for any request that is not a browser's, since only a browser sends Origin.
func sameOrigin(r *http.Request) bool {
	return !slices.ContainsFunc(r.Header.Values("Origin"), func(origin string) bool {
		return !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
	})
}
