package lp

import "context"

// Solve returns the packing's final value.
func (p *Packing) Solve(ctx context.Context) (int, error) {
	for !p.solved() {
		if err := p.Tighten(ctx); err != nil {
			return 0, err
		}
	}
	return int(p.low), nil
}
