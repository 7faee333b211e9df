package dataset

import "path"

// All returns the named datasets.
func All() []Dataset {
	return []Dataset{
		{Name: builtIn, Summary: "declarations of Go's standard library, joined by use; built in", Citation: "The Go Authors", Files: []File{}},
		single("amazon-photo", "cameras and accessories bought together", shchur,
			gnnBenchmark+"amazon_electronics_photo.npz", "bdb1feb8e6ff42ee44024b04479145029c563fd42fc31bff80af20887ba0439a"),
		single("amazon-computers", "computer parts bought together", shchur,
			gnnBenchmark+"amazon_electronics_computers.npz", "736ba1d9fd85eac2da83a5ad25c463f04b0031a6ca01563f90a7099d9e8ffb2c"),
		{Name: "flickr", Summary: "images that share properties", Citation: "Zeng et al., ICLR 2020", forms: []form{graphSAINT}},
		{Name: "ogbn-arxiv", Summary: "citations among computer science papers", Citation: "Hu et al., NeurIPS 2020", forms: []form{graphSAINT}},
		single("cora", "citations among machine learning papers", shchur,
			gnnBenchmark+"cora.npz", "068e22d90c3849b4057dfb05851741428992af058efcd4e7ebb4186f3d581de2").or("derived/cora_public_split.npz"),
	}
}

const (
	shchur       = "Shchur, Mumme, Bojchevski and Günnemann, 2018"
	gnnBenchmark = "https://github.com/shchur/gnn-benchmark/raw/master/data/npz/"
)

var graphSAINT = form{sign: "adj_full.npz", read: "."}

// single returns a dataset that is one file.
func single(name, summary, citation, url, sha256 string) Dataset {
	file := path.Base(url)
	return Dataset{
		Name: name, Summary: summary, Citation: citation,
		Files: []File{{file, url, sha256}}, forms: []form{{sign: file, read: file}},
	}
}

// or adds a file that is read in place of the publisher's where it is found.
func (d Dataset) or(file string) Dataset {
	d.forms = append([]form{{sign: file, read: file}}, d.forms...)
	return d
}
