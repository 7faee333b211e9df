package check

import (
	"strings"
	"sync"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// Notices is a display of progress that keeps the notices.
type Notices struct {
	mu       sync.Mutex
	messages []string
}

// Update ignores the state.
func (*Notices) Update(progress.State) {}

// Notice keeps the message.
func (n *Notices) Notice(message string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.messages = append(n.messages, message)
}

// String returns the messages, a line each.
func (n *Notices) String() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.messages, "\n")
}
