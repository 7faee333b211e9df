package noise

import "math/big"

// Bernoulli returns true with probability p.
func (s *Source) Bernoulli(p *big.Rat) bool { return s.chance(p.Num(), p.Denom()) }
