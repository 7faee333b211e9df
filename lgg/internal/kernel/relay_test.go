package kernel

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/go-zeromq/zmq4"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/gocell"
)

// signed returns the frames of a message after its route, as Jupyter's protocol defines them.
func signed(key, kind, content string) [][]byte {
	body := [][]byte{fmt.Appendf(nil, `{"msg_type":%q}`, kind), []byte("{}"), []byte("{}"), []byte(content)}
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(bytes.Join(body, nil))
	return append([][]byte{[]byte("<IDS|MSG>"), fmt.Appendf(nil, "%x", mac.Sum(nil))}, body...)
}

// receive returns the route and the content of a socket's next message, whose kind and signature it checks.
func receive(t *testing.T, socket zmq4.Socket, kind string) (route [][]byte, content fields) {
	t.Helper()
	frames := check.Must(socket.Recv()).Frames
	route, frames = frames[:len(frames)-6], frames[len(frames)-6:]
	check.Equal(t, kind, frames, signed("secret", kind, string(frames[5])))
	check.OK(t, json.Unmarshal(frames[5], &content))
	return route, content
}

func TestTheRelayPassesOneSignedCellAtATimeAndAnswersTab(t *testing.T) {
	folder, library := t.TempDir(), check.Must(filepath.Abs("../../.."))
	outer := connection{Transport: "tcp", IP: "127.0.0.1", Key: "secret"}
	var inner connection
	check.OK(t, choosePorts(outer.IP, &outer.ShellPort, &outer.StdinPort, &inner.ShellPort, &inner.StdinPort))
	inner.Transport, inner.IP = outer.Transport, outer.IP
	gonb, input := zmq4.NewRouter(t.Context()), zmq4.NewRouter(t.Context())
	check.OK(t, gonb.Listen(inner.address(inner.ShellPort)))
	check.OK(t, input.Listen(inner.address(inner.StdinPort)))
	go func() {
		_ = serve(t.Context(), gocell.Session{Folder: folder, Library: library, Go: "go"}, outer, inner)
	}()
	jupyter := zmq4.NewDealer(t.Context(), zmq4.WithDialerMaxRetries(-1))
	check.OK(t, jupyter.Dial(outer.address(outer.ShellPort)))
	post := func(socket zmq4.Socket, route, frames [][]byte) {
		check.OK(t, socket.SendMulti(zmq4.NewMsgFrom(append(route, frames...)...)))
	}

	post(jupyter, nil, signed("another key", "execute_request", `{"code":"forged()"}`))
	post(jupyter, nil, [][]byte{[]byte("<IDS|MSG>")})
	post(jupyter, nil, signed("secret", "execute_request", `{"code":"first()","silent":true}`))
	post(jupyter, nil, signed("secret", "complete_request", `{"code":"\"🙂\"; figure.Degr()","cursor_pos":16}`))
	route, content := receive(t, gonb, "execute_request")
	check.Equal(t, "the cell", content, fields{"code": "func main() { first()\n}", "silent": true})

	post(jupyter, nil, signed("secret", "comm_msg", `{}`)) // A widget's message overtakes those that wait.
	receive(t, gonb, "comm_msg")
	post(gonb, route, signed("secret", "execute_reply", `{"status":"ok"}`))
	_, content = receive(t, jupyter, "execute_reply")
	check.Equal(t, "the reply", content, fields{"status": "ok"})

	route, _ = receive(t, gonb, "complete_request")
	post(gonb, route, signed("secret", "complete_reply", `{"status":"ok","matches":[]}`))
	_, content = receive(t, jupyter, "complete_reply")
	check.Equal(t, "the completion", content,
		fields{"status": "ok", "matches": []any{"Degrees"}, "cursor_start": 12.0, "cursor_end": 16.0})
}
