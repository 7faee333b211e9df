package graphio_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

var matrixMarketFiles = append([]reading{
	{text: "%%MatrixMarket matrix coordinate real symmetric\n% Why.\n4 4 2\n2 1 .5\n3 2 -1e3\n",
		want: "1-2 0.5, 2-3 -1000, 4"},
	{name: "g.txt", text: "%MatrixMarket Matrix Coordinate Pattern General\r\n2 2 2\r\n1 2\r\n2 1", want: "1-2",
		note: "directed"},
	{text: "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n", want: "L1-R1, R2", note: "bipartite"},
	{text: "%%MatrixMarket matrix coordinate pattern general\n2 2 4000000000000\n1 2\n",
		fails: "promises 4,000,000,000,000 values and the file holds 1"},
	{text: "%%MatrixMarket matrix coordinate pattern general\n2000000000 2000000000 1\n1 2\n",
		fails: "declares 2000000000 nodes"},
	{text: "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n0 1\n",
		fails: "line 3: field 1 should be a node from 1 to 2"},
	{text: "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2\n", fails: "line 3: the weight"},
	{text: "%%MatrixMarket matrix array real general\n1 1\n0\n", want: "1"},
	{text: "1 2\n", fails: "set the option format"},
	{text: "1 2\n", options: graphio.Options{Format: "edgelist"}, want: "1-2"},
}, matrixMarketOfOtherTools...)

var metisFiles = append([]reading{
	{text: "% Why.\n5 2\n2\n1 4\n\n% Aside.\n2\n\n", want: "1-2, 2-4, 3, 5"},
	{text: "3 1 011 2\n7 8 2 5\n7 8 1 5\n7 8\n", want: "1-2 5, 3", note: "sizes and weights"},
	{text: "2000000000 1\n2\n1\n", fails: "promises 2,000,000,000 nodes"},
	{text: "2 5\n2\n1\n", fails: "promises 5 edges"},
	{text: "3 2\n2 3\n1\n2\n", fails: "only one of the nodes 1 and 3"},
	{text: "1 2\n2 3\n", fails: "line 2"},
}, metisOfOtherTools...)

var pajekFiles = append([]reading{
	{text: "*Network x\n*Vertices 3\n1 \"Ann Li\" 0.1 0.2\n2 Bo\n3 \"Cy\"\n*Arcs\n1 2 2.5 c Blue\n*Edges\n",
		want: "Ann Li-Bo 2.5, Cy", note: "directed"},
	{name: "g", text: "*vertices 4\n*edgeslist\n1 2 3\n*Partition p\n*Vertices 4\n1\n1\n2\n2\n", want: "1-2, 1-3, 4",
		note: "Ignored the section"},
	{text: "*Vertices 2\n1 x\n2 x\n*Matrix\n0 3\n3 0\n", want: "1-2 3", note: "go by their numbers"},
	{text: "*Vertices 3 1\n*Matrix\n1 0\n", want: "1-2, 3"},
	{text: "*Vertices 2\n*Edges\n1 3\n", fails: "line 3: field 2 should be a node from 1 to 2"},
	{text: "*Vertices 2\n1 \"Ann\"\n", is: graphio.ErrDamaged},
	{text: "*Vertices 2000000000\n*Edges\n", fails: "declares"},
	{text: "1 2\n", fails: "set the option format"},
}, pajekOfOtherTools...)

var gmlFiles = append([]reading{
	{
		text: "Creator \"x\" # Why.\ngraph [ directed 1 edge [ source 1 target 2 value 3 kind \"k\" ]\n" +
			"node [ id 1 label \"Zo&#235; [x]\" graphics [ x 1 in [ y 2 ] ] ] node[id 2 label \"Bo\"] node [ id 3 " +
			"label \"Cy\" ] ]",
		want: "Zoë [x]-Bo 3, Cy", note: `Ignored 1 attribute of the edges: "kind"`,
	},
	{name: "g.txt", text: "graph\n[\nnode [ id 1 ] edge [ source 1 target 2 ] ]", want: "1-2", note: "only edges name"},
	{text: "graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", fails: `line 3: the node "1" was declared on line 2`},
	{text: "graph [\nnode [ id 1 ]\nedge [ source 1", fails: "line 3: this [ is never closed"},
	{text: "graph [ x " + strings.Repeat("[", 1000), fails: "never closed"},
	{text: "graph [ ]\ngraph [ ]", fails: "line 2: a second graph"},
	{text: "graph [\nnode [ id \"1 ] ]", fails: "line 2: a quotation mark is never closed"},
	{text: "graph [ edge [ source 1 target 2 Value 2 ]\nedge [ source 1 ] ]", fails: "line 2: an edge needs"},
}, gmlOfOtherTools...)

const graphMLKeys = `<?xml version="1.0" encoding="UTF-16"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="w" for="edge" attr.name="weight" attr.type="double"><default>2</default></key>
<key id="z" for="node" attr.name="zip" attr.type="string"/>
<key id="o" for="node" attr.name="old" attr.type="boolean"><default>0</default></key>
<key id="y" for="node" yfiles.type="nodegraphics"/>`

const graphMLSample = graphMLKeys + `<graph edgedefault="directed"><edge source="a&amp;b" target="c"/>
<node id="a&amp;b"><data key="z">123</data><data key="o">true</data><data key="y"><Shape/></data></node>` +
	`<node id="c"/><node id="d"/>
<edge source="c" target="d"><data key="w"> 0.5 </data></edge></graph></graphml>`

var graphMLFiles = append([]reading{
	{text: graphMLSample, want: "a&b-c 2, c-d 0.5", note: "directed"},
	{name: "g.xml", text: asUTF16(graphMLSample), want: "a&b-c 2, c-d 0.5"},
	{text: graphMLSample[:len(graphMLSample)-12], fails: "line 7: the file is cut short"},
	{text: `<graphml><graph><node id="a"><graph/></node></graph></graphml>`, fails: "nested"},
	{text: `<graphml><graph><hyperedge/></graph></graphml>`, fails: "hyperedge"},
	{text: `<graphml><graph/><graph/></graphml>`, fails: "second graph"},
	{text: `<!DOCTYPE g [<!ENTITY e "x">]><graphml><graph><node id="&e;"/></graph></graphml>`, fails: "entity"},
	{text: `<html/>`, fails: "should be <graphml>"},
}, graphMLOfOtherTools...)

const gexfSample = `<gexf version="1.3"><graph><attributes class="node">` +
	`<attribute id="0" title="age" type="integer"><default>9</default></attribute></attributes>
<nodes><node id="a" label="Ann"><attvalues><attvalue for="0" value="30"/></attvalues></node>` +
	`<node id="b"/><node id="c"/></nodes>
<edges><edge source="a" target="b" weight="4" type="directed"/></edges></graph></gexf>`

var gexfFiles = append([]reading{
	{text: gexfSample, want: "a-b 4, c", note: "directed"},
	{text: gexfSample, options: graphio.Options{Weight: "none"}, want: "a-b, c", note: `"weight"`},
	{text: strings.Replace(gexfSample, `"4"`, `"INF"`, 1), fails: "line 3: the weight"},
	{text: gexfSample[:200], is: graphio.ErrDamaged},
}, gexfOfOtherTools...)

func TestMatrixMarket(t *testing.T) { checkReadings(t, "g.mtx", matrixMarketFiles) }
func TestMETIS(t *testing.T)        { checkReadings(t, "g.graph", metisFiles) }
func TestPajek(t *testing.T)        { checkReadings(t, "g.net", pajekFiles) }
func TestGML(t *testing.T)          { checkReadings(t, "g.gml", gmlFiles) }
func TestGraphML(t *testing.T)      { checkReadings(t, "g.graphml", graphMLFiles) }
func TestGEXF(t *testing.T)         { checkReadings(t, "g.gexf", gexfFiles) }

func TestAttributesKeepTheirDeclaredTypesAndDefaults(t *testing.T) {
	folder := files{"g.graphml": graphMLSample, "g.gexf": gexfSample}
	check.Equal(t, "GraphML", columns(check.Must(folder.read("g.graphml", graphio.Options{}))),
		[]string{"zip text 123||", "old boolean true|false|false"})
	check.Equal(t, "GEXF", columns(check.Must(folder.read("g.gexf", graphio.Options{}))),
		[]string{"age integer 30|9|9", "label text Ann||"})
}

func TestSamplesOfEachFormatGiveThePeersCounts(t *testing.T) {
	var expected struct {
		Files map[string]struct {
			Nodes, Graphs, Features, Classes int
			Edges                            int  `json:"simple_undirected_edges"`
			Loops                            int  `json:"self_loop_records"`
			Directed                         bool `json:"declared_directed"`
		}
	}
	testgraph.ReadJSON(t, testgraph.Data(t, "formats", "expected.json"), &expected)
	for name, want := range expected.Files {
		t.Run(name, func(t *testing.T) {
			g, err := graphio.Read(t.Context(), testgraph.Data(t, "formats", name), graphio.Options{})
			if want.Graphs > 1 {
				check.Fails(t, err, fmt.Sprintf("collection of %d graphs", want.Graphs))
				return
			}
			check.OK(t, err)
			notes := strings.Join(g.Notes(), " ")
			check.Equal(t, "nodes and edges", []int{g.NumNodes(), g.NumEdges()}, []int{want.Nodes, want.Edges})
			check.Equal(t, "directed", strings.Contains(notes, "is directed"), want.Directed)
			if want.Loops > 0 {
				check.Says(t, notes, "Dropped "+prose.Count(want.Loops, "self-loop"))
			}
			if want.Features > 0 {
				check.Equal(t, "features and classes", []int{g.Features().Cols, len(g.Labels().Classes)},
					[]int{want.Features, want.Classes})
			}
		})
	}
}
