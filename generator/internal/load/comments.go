package load

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// Comment is one line of a comment that could be a tag: it starts with a plus sign, or mentions reconcile.
type Comment struct {
	// Text is trimmed, and has no comment delimiters.
	Text string
	// Pos is where Text starts.
	Pos token.Position
	// InBlock says that it stands between /* and */, and Apart that a blank line parts it from its field.
	InBlock, Apart bool
}

// Stray is a comment line that belongs to no package clause, type or field.
type Stray struct {
	Comment
	// Trailing says that it follows code on its line.
	Trailing bool
}

// definition is where a type or a struct field is declared.
type definition struct {
	typ    ast.Expr
	groups []*ast.CommentGroup
	// apart is the block above a field's doc comment.
	apart []*ast.CommentGroup
}

// Comments returns the tag-like comment lines of a type name or a struct field.
//
// They are in its doc comment, and in the block that stands apart just above it, where controller-gen looks too.
func (p *Program) Comments(obj types.Object) []Comment {
	f, at := p.definition(obj)
	if f == nil {
		return nil
	}
	// One of our own markers that stands apart is a stray.
	comments := slices.DeleteFunc(f.lines(at.apart...), func(c Comment) bool { return looksLikeMarker(c.Text) })
	for i := range comments {
		comments[i].Apart = true
	}
	return append(comments, f.lines(at.groups...)...)
}

func (p *Program) definition(obj types.Object) (*file, definition) {
	f := p.files[p.Fset.File(obj.Pos())]
	if f == nil {
		return nil, definition{}
	}
	at, ok := f.allDefinitions()[obj.Pos()]
	if !ok {
		return nil, definition{}
	}
	return f, at
}

func (f *file) allDefinitions() map[token.Pos]definition {
	if f.definitions != nil {
		return f.definitions
	}
	f.definitions = map[token.Pos]definition{}
	for _, d := range f.decls {
		if d.typeSpec == nil {
			continue
		}
		f.definitions[d.typeSpec.Name.Pos()] = definition{typ: d.typeSpec.Type, groups: d.comments()}
		ast.Inspect(d.typeSpec.Type, func(n ast.Node) bool {
			if st, ok := n.(*ast.StructType); ok {
				f.addFields(st)
			}
			return true
		})
	}
	return f.definitions
}

func (f *file) addFields(st *ast.StructType) {
	for _, field := range st.Fields.List {
		at := definition{typ: field.Type, apart: f.above(field.Pos(), field.Doc)}
		if field.Doc != nil {
			at.groups, at.apart = []*ast.CommentGroup{field.Doc}, at.apart[:len(at.apart)-1]
		}
		if field.Names == nil {
			f.definitions[baseName(field.Type).Pos()] = at
		}
		for _, name := range field.Names {
			f.definitions[name.Pos()] = at
		}
	}
}

// comments returns the comment groups of a type declaration, in source order.
func (d *decl) comments() []*ast.CommentGroup {
	var groups []*ast.CommentGroup
	if len(d.group.Specs) == 1 {
		groups = d.file.above(d.group.Pos(), d.group.Doc)
	}
	if d.group.Lparen.IsValid() {
		groups = append(groups, d.file.above(d.typeSpec.Pos(), d.typeSpec.Doc)...)
	}
	return groups
}

// above returns the separate block above a declaration, if there is one, and then its doc comment.
func (f *file) above(start token.Pos, doc *ast.CommentGroup) []*ast.CommentGroup {
	var groups []*ast.CommentGroup
	if doc != nil {
		start, groups = doc.Pos(), []*ast.CommentGroup{doc}
	}
	i := f.groupFrom(start)
	if i == 0 {
		return groups
	}
	block := f.syntax.Comments[i-1]
	if f.followsCode(block.Pos()) || len(bytes.TrimSpace(f.text[f.endOffset(block):f.tokens.Offset(start)])) > 0 {
		return groups
	}
	return slices.Insert(groups, 0, block)
}

// endOffset returns the offset just after a group. The group's End does not count carriage returns.
func (f *file) endOffset(group *ast.CommentGroup) int {
	last := group.List[len(group.List)-1]
	start := f.tokens.Offset(last.Pos())
	if strings.HasPrefix(last.Text, "//") {
		return start + len(last.Text)
	}
	return start + bytes.Index(f.text[start:], []byte("*/")) + len("*/")
}

// groupFrom returns the index of the first comment group that starts at or after pos.
func (f *file) groupFrom(pos token.Pos) int {
	return sort.Search(len(f.syntax.Comments), func(i int) bool { return f.syntax.Comments[i].Pos() >= pos })
}

func (f *file) followsCode(pos token.Pos) bool {
	lineStart := f.tokens.LineStart(f.tokens.Line(pos))
	return len(bytes.TrimSpace(f.text[f.tokens.Offset(lineStart):f.tokens.Offset(pos)])) > 0
}

// extent returns the range of a type declaration with its comments.
func (d *decl) extent() (from, to token.Pos) {
	if groups := d.comments(); len(groups) > 0 {
		return groups[0].Pos(), d.typeSpec.End()
	}
	return d.typeSpec.Pos(), d.typeSpec.End()
}

func (d *decl) hasMarker() bool {
	return d.file.marked && d.file.hasMarker(d.extent())
}

func (f *file) hasMarker(from, to token.Pos) bool {
	return slices.ContainsFunc(f.linesBetween(from, to), func(c Comment) bool { return looksLikeMarker(c.Text) })
}

func (f *file) linesBetween(from, to token.Pos) []Comment {
	return f.lines(f.syntax.Comments[f.groupFrom(from):f.groupFrom(to)]...)
}

func (f *file) packageDoc() []Comment {
	return f.linesBetween(f.syntax.FileStart, f.syntax.Package)
}

func (f *file) strays() []Stray {
	attached := map[*ast.CommentGroup]bool{}
	for _, at := range f.allDefinitions() {
		for _, group := range at.groups {
			attached[group] = true
		}
	}
	var strays []Stray
	for _, group := range f.syntax.Comments[f.groupFrom(f.syntax.Package):] {
		if attached[group] {
			continue
		}
		for _, c := range f.lines(group) {
			if mentionsReconcile(c.Text) || looksLikeMarker(c.Text) {
				trailing := c.Pos.Line == f.tokens.Line(group.Pos()) && f.followsCode(group.Pos())
				strays = append(strays, Stray{c, trailing})
			}
		}
	}
	return strays
}

// lines returns the tag-like lines of comment groups.
func (f *file) lines(groups ...*ast.CommentGroup) []Comment {
	var comments []Comment
	for _, group := range groups {
		for _, c := range group.List {
			body, margin := c.Text[len("//"):], unicode.IsSpace
			if c.Text[1] == '*' {
				body = strings.TrimSuffix(body, "*/")
				margin = func(r rune) bool { return r == '*' || unicode.IsSpace(r) }
			}
			row := 0
			for line := range strings.Lines(body) {
				text := strings.TrimLeftFunc(line, margin)
				if strings.HasPrefix(text, "+") || mentionsReconcile(text) {
					start := c.Pos() + token.Pos(len("//"))
					if row > 0 {
						start = f.tokens.LineStart(f.tokens.Line(c.Pos()) + row)
					}
					pos := f.tokens.Position(start + token.Pos(len(line)-len(text)))
					comments = append(comments, Comment{Text: strings.TrimSpace(text), Pos: pos, InBlock: c.Text[1] == '*'})
				}
				row++
			}
		}
	}
	return comments
}

func mentionsReconcile(text string) bool {
	return strings.Contains(strings.ToLower(text), "reconcile")
}

// markerLike matches a marker, also one that lacks its plus sign or has its prefix misspelt. It only decides
// what is worth type-checking, so it may match too much.
var markerLike = regexp.MustCompile(`(?i)^\W*reconcile\w*\s*:|\+\s*reconcile|^\+\s*\w{0,2}[reconil]{5}\w{0,4}\s*:|^\+\s*rec\w+le\b`)

func looksLikeMarker(text string) bool {
	return !strings.HasPrefix(text, "+kubebuilder:") && markerLike.MatchString(text)
}
