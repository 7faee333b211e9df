// Package sys is lgg's use of the operating system: files that appear whole or not at all, child processes that do
// not outlive this one, the memory that work needs and took, and the one folder that lgg writes to.
package sys
