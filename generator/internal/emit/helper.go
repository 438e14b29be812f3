package emit

import (
	"go/scanner"
	"go/token"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// verb says what a helper does. It follows zz in the helper's name.
type verb string

const (
	validateVerb   verb = "Validate"
	equalVerb      verb = "Equal"
	equalArrayVerb verb = "EqualArray"
	mergeVerb      verb = "Merge"
	mergeArrayVerb verb = "MergeAll"
	keyVerb        verb = "Key"
	ruleVerb       verb = "RuleOf"
	limitVerb      verb = "LimitOf"
	stampVerb      verb = "Stamp"
	getVerb        verb = "Get"
	setVerb        verb = "Set"
	defaultVerb    verb = "Default"
	labelVerb      verb = "Label"
	hashVerb       verb = "Hash"
	diffVerb       verb = "Diff"
	copyVerb       verb = "Copy"
	snapshotVerb   verb = "Snapshot"
	unsetVerb      verb = "Unset"
	zeroVerb       verb = "Zero"
	chooseVerb     verb = "Choose"
	chosenVerb     verb = "Chosen"
	overlayVerb    verb = "Overlay"
	denyVerb       verb = "Deny"
	keysVerb       verb = "KeysOf"
	encodeVerb     verb = "Encode"
)

// helperKey identifies a request for a helper. Different requests often yield the same code, and then share it.
type helperKey struct {
	verb   verb
	view   view
	shape  *shapes.Shape
	node   *model.Node
	slot   *model.Slot
	member *shapes.Member
	// marked is set for the helper that brings one field of a library's struct into the reviewed file.
	marked bool
	// coverage is what a helper of a hash covers.
	coverage coverage
}

// helper is an unexported top-level declaration.
type helper struct {
	verb verb
	wish
	// name is filled in last, and everything that mentions the helper shares it.
	name *jen.Statement
	// reviewed says that it goes into the reviewed file.
	reviewed bool

	build func(name code) code
	pos   token.Position
	code  *jen.Statement
	uses  []*helper
	// text is the code without the names of helpers, and class is the same for helpers that are interchangeable.
	text  string
	class int
	// standIn is the one of its class that is written out.
	standIn *helper
}

// helper returns the name of a helper, and sees to it that build writes its declaration later. The name is
// zz, the verb, the type and the suffix.
func (g *generator) helper(key helperKey, shape *shapes.Shape, suffix string, build func(name code) code) code {
	h := g.helpers[key]
	if h == nil {
		h = &helper{verb: key.verb, wish: newWish(key, shape, suffix, g.use), name: jen.Null(), build: build, pos: g.pos}
		g.helpers[key], g.queue = h, append(g.queue, h)
	}
	h.reviewed = h.reviewed || g.isReviewed(key)
	g.current.uses = append(g.current.uses, h)
	return h.name
}

// writeHelpers works through the queue, which grows as it goes.
func (g *generator) writeHelpers() {
	for done := 0; done != len(g.queue); done++ {
		h := g.queue[done]
		g.current, g.pos, g.use = h, h.pos, h.use
		h.code = jen.Add(h.build(h.name))
	}
}

// add appends a declaration with its doc comment, which may have several lines.
func (h *helper) add(doc string, decl code) {
	for line := range strings.SplitSeq(doc, "\n") {
		if !strings.HasPrefix(line, "\t") {
			line = " " + line
		}
		h.code.Comment("//" + line).Line()
	}
	h.code.Add(decl).Line().Line()
}

// render fills in the helper's text, which has to be done before any helper has its name.
func (h *helper) render() {
	file := jen.NewFile("p")
	file.NoFormat = true
	file.Add(h.code)
	h.text = file.GoString()
}

// addIdents adds the identifiers in the helper's code, other than the names of helpers.
func (h *helper) addIdents(idents map[string]bool) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(h.text)), []byte(h.text), nil, 0)
	for {
		switch _, tok, text := s.Scan(); tok {
		case token.EOF:
			return
		case token.IDENT:
			idents[text] = true
		}
	}
}
