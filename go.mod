module github.com/lgg-go/lggbench

go 1.26.5

require (
	codeberg.org/sbinet/npyio v0.14.0
	github.com/google/renameio/v2 v2.0.2
	github.com/shirou/gopsutil/v4 v4.26.10
	golang.org/x/text v0.45.0
	gonum.org/v1/gonum v0.17.0
)

require (
	github.com/ebitengine/purego v0.11.2 // indirect
	github.com/go-ole/go-ole v1.2.6 // indirect
	github.com/lufia/plan9stats v0.0.0-20211012122336-39d0f177ccd0 // indirect
	github.com/nlpodyssey/gopickle v0.3.0 // indirect
	github.com/power-devops/perfstat v0.0.0-20260805114148-88456608a4f6 // indirect
	github.com/tklauser/go-sysconf v0.4.0 // indirect
	github.com/tklauser/numcpus v0.12.0 // indirect
	github.com/yusufpapurcu/wmi v1.2.4 // indirect
	golang.org/x/sys v0.49.0 // indirect
)
