// Package install puts what notebooks and XLA need into lgg's own folder, and runs Jupyter and the gonb kernel from it.
package install
