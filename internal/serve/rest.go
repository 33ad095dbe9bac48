package serve

import (
	_ "embed"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/sluice/sluice/internal/contextrepo"
)

//go:embed openapi.json
var openAPI []byte

func (x *exchange) serveContext(r *http.Request) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil || max(len(query["task"]), len(query["about"]), len(query["budget"])) > 1 {
		x.refuse(http.StatusBadRequest, "the query must be URL-encoded, and give each of task, about and budget once at most")
		return
	}
	budget := 0
	if text := query.Get("budget"); text != "" {
		if budget, err = strconv.Atoi(text); err != nil || budget == 0 {
			x.refuse(http.StatusBadRequest, contextrepo.ErrBudget.Error())
			return
		}
	}
	switch reply, err := x.load(query.Get("task"), query.Get("about"), budget); {
	case errors.Is(err, errUnavailable):
		x.refuse(http.StatusServiceUnavailable, err.Error())
	case err != nil:
		x.refuse(http.StatusBadRequest, err.Error())
	default:
		x.respond(http.StatusOK, reply.json)
	}
}

// allowsGet refuses any other method but HEAD.
func (x *exchange) allowsGet(r *http.Request) bool {
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		return true
	}
	x.header.Set("Allow", "GET, HEAD")
	x.refuse(http.StatusMethodNotAllowed, "the broker is read-only")
	return false
}

func (x *exchange) respond(status int, body []byte) {
	x.header.Set("Content-Type", "application/json")
	x.header.Set("Content-Length", strconv.Itoa(len(body)))
	x.WriteHeader(status)
	_, _ = x.Write(body) // a buffer cannot fail
}

// refuse takes a message that quotes nothing of the request or the repo.
func (x *exchange) refuse(status int, message string) {
	body, _ := json.Marshal(struct { // a string always encodes
		Error string `json:"error"`
	}{message})
	x.respond(status, append(body, '\n'))
}
