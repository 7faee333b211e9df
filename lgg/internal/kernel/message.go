package kernel

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
)

// A message is one of Jupyter's, as the frames that carry it: the route, a delimiter, a signature, and then the
// header, the parent's header, metadata and content, which are signed. See "Messaging in Jupyter", version 5.
type message struct {
	frames    [][]byte
	signature *[]byte
	signed    [][]byte // Those four frames.
	key       string
}

// readMessage reports false for frames that are no message, or that were not signed with the key.
func readMessage(frames [][]byte, key string) (m message, ok bool) {
	delimiter := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, []byte("<IDS|MSG>")) })
	if delimiter < 0 || len(frames) < delimiter+6 {
		return message{}, false
	}
	m = message{frames: frames, signature: &frames[delimiter+1], signed: frames[delimiter+2 : delimiter+6], key: key}
	return m, hmac.Equal(*m.signature, m.sign())
}

func (m message) sign() []byte {
	if m.key == "" {
		return nil
	}
	mac := hmac.New(sha256.New, []byte(m.key))
	for _, frame := range m.signed {
		mac.Write(frame)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (m message) kind() string {
	var header struct {
		Kind string `json:"msg_type"`
	}
	_ = json.Unmarshal(m.signed[0], &header) // It then has no kind, and is passed on.
	return header.Kind
}

// code returns the code of a request, and the parts of it before and after the cursor if it has one.
func (m message) code() (code, before, after string) {
	var content struct {
		Code   string
		Cursor int `json:"cursor_pos"` // In code points.
	}
	_ = json.Unmarshal(m.signed[3], &content) // It then has no code.
	runes := []rune(content.Code)
	cursor := min(max(content.Cursor, 0), len(runes))
	return content.Code, string(runes[:cursor]), string(runes[cursor:])
}

type fields = map[string]any

// set replaces some fields of the content, and signs the message again.
func (m message) set(changes fields) {
	content := fields{}
	_ = json.Unmarshal(m.signed[3], &content) // It then has only these fields.
	maps.Copy(content, changes)
	m.signed[3], _ = json.Marshal(content) // What came as JSON goes as JSON.
	*m.signature = m.sign()
}
