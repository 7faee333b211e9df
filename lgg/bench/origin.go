package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/lgg-go/lggbench/lgg/result"
)

func (r Record) origin() result.Origin {
	c := r.Cell
	o := result.Origin{Data: c.Graph, Version: c.Source, Backend: c.Backend, Hardware: r.Machine, Measure: c.Measure}
	o.Limits = strings.Join(optionsSet(c.Limits), ", ")
	if options := optionsSet(c.MeasureOptions); options != nil {
		o.Measure += "(" + strings.Join(options, ", ") + ")"
	}
	return o
}

// optionsSet lists as "name=value" what is not false or empty in a value's JSON, at any depth.
func optionsSet(options any) (set []string) {
	var fields map[string]any
	text, _ := json.Marshal(options)
	_ = json.Unmarshal(text, &fields) // What is not an object has no options.
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch value := fields[name].(type) {
		case map[string]any:
			set = append(set, optionsSet(value)...)
		default:
			if value != false && value != "" && value != nil {
				set = append(set, fmt.Sprint(strings.ToLower(name), "=", value))
			}
		}
	}
	return set
}

// machine describes the hardware that this process may use.
var machine = sync.OnceValue(func() string {
	text := fmt.Sprintf("%d cores", runtime.GOMAXPROCS(0))
	if processors, _ := cpu.Info(); len(processors) > 0 {
		text += " of " + processors[0].ModelName
	}
	if total, err := mem.VirtualMemory(); err == nil {
		text += fmt.Sprintf(", %.0f GB", float64(total.Total)/1e9)
	}
	return fmt.Sprintf("%s, %s/%s, %s", text, runtime.GOOS, runtime.GOARCH, runtime.Version())
})
