package dataset

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// Tests shorten these.
var (
	retryDelays  = []time.Duration{time.Second, 3 * time.Second}
	stallTimeout = time.Minute
)

// download fetches the dataset's files into lgg's folder, unless a copy is at hand.
// The file that shows a copy to be present is listed last, so it appears last.
func (d Dataset) download(ctx context.Context, dir sys.Home) error {
	if _, _, found := d.locate(dir); found {
		return nil
	}
	for _, f := range d.Files {
		path := filepath.Join(dir.Datasets(), d.Name, f.Name)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		err := f.fetchWithRetries(ctx, path)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return fmt.Errorf("%s could not be downloaded (%w); get %s and save it as %s", d.Name, err, f.URL, path)
		}
	}
	return nil
}

// A refusal is an answer that asking again will not change.
type refusal struct{ error }

func (f File) fetchWithRetries(ctx context.Context, path string) error {
	for delays := retryDelays; ; delays = delays[1:] {
		err := f.fetch(ctx, path)
		if _, final := errors.AsType[refusal](err); err == nil || final || len(delays) == 0 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(delays[0]):
		}
	}
}

func (f File) fetch(ctx context.Context, path string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("the server stopped answering")) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept-Encoding", "identity") // Or a .gz file might arrive unpacked.
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // Without the URL, which the caller gives.
	}
	defer response.Body.Close()
	answer := errors.New("the server answered " + response.Status)
	switch status := response.StatusCode; {
	case status >= 500 || status == http.StatusTooManyRequests:
		return answer
	case status != http.StatusOK:
		return refusal{answer}
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"):
		return refusal{errors.New("the server sent a web page in its place")}
	}
	_, task := progress.Start(ctx, "Downloading "+f.Name, int(max(0, response.ContentLength)))
	defer task.End()
	return sys.WriteFile(path, 0o666, func(w io.Writer) error {
		hash := sha256.New()
		for received := int64(0); ; {
			n, err := io.CopyN(io.MultiWriter(w, hash), response.Body, 1<<16)
			received += n
			stall.Reset(stallTimeout)
			task.Report(int(received), fmt.Sprintf("%.1f MB", float64(received)/1e6))
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
		}
		if sum := fmt.Sprintf("%x", hash.Sum(nil)); f.SHA256 != "" && sum != f.SHA256 {
			return fmt.Errorf("its SHA-256 is %s and should be %s", sum, f.SHA256)
		}
		return nil
	})
}
