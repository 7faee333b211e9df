package mosaic

// FixedNodes returns the number of nodes in the public sets, which keep their size. If all sets are public it
// returns 0, since the size that is asked for then scales the rows.
func (m *TypedModel) FixedNodes() int {
	private, public := m.params.nodes()
	if private == 0 {
		return 0
	}
	return public
}
