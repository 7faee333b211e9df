package kernel

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"
)

// A connection says where a kernel's five channels are, and how its messages are signed.
type connection struct {
	Transport   string `json:"transport"` // "tcp" or "ipc".
	IP          string `json:"ip"`        // For "ipc", the start of the sockets' paths.
	Key         string `json:"key"`
	Scheme      string `json:"signature_scheme"`
	ShellPort   int    `json:"shell_port"`
	StdinPort   int    `json:"stdin_port"`
	ControlPort int    `json:"control_port"`
	IOPubPort   int    `json:"iopub_port"`
	BeatPort    int    `json:"hb_port"`
}

func readConnection(file string) (c connection, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return c, err
	}
	return c, json.Unmarshal(text, &c)
}

func (c connection) address(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}

// behindRelay returns the connection with new ports for the shell and stdin channels, and writes it to a file.
func (c connection) behindRelay(file string) (connection, error) {
	if c.Transport == "ipc" { // Jupyter counts these ports from 1.
		c.ShellPort += 100
		c.StdinPort += 100
	} else if err := choosePorts(c.IP, &c.ShellPort, &c.StdinPort); err != nil {
		return c, err
	}
	text, _ := json.Marshal(c) // Strings and numbers always marshal.
	return c, os.WriteFile(file, text, 0o600)
}

// choosePorts sets each port to a different free one.
func choosePorts(ip string, ports ...*int) error {
	for _, port := range ports {
		listener, err := net.Listen("tcp", net.JoinHostPort(ip, "0"))
		if err != nil {
			return err
		}
		defer listener.Close()
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return nil
}
