package shapes

import (
	"go/types"
	"path"
	"regexp"
	"strings"
)

// Visible reports whether code in a package can refer to an object.
func Visible(obj types.Object, from *types.Package) bool {
	if obj.Pkg() == nil || obj.Pkg() == from {
		return true
	}
	dir := "/" + obj.Pkg().Path() + "/"
	internal := strings.LastIndex(dir, "/internal/")
	return obj.Exported() && (internal < 0 || strings.HasPrefix("/"+from.Path()+"/", dir[:internal+1]))
}

// TypeName spells a type for a message.
func (r *Reader) TypeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == r.pkg {
			return ""
		}
		return ImportName(pkg)
	})
}

var (
	apiVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)
	nonLetters = regexp.MustCompile(`[^a-z0-9]|^\d+`)
)

// ImportName puts the group before a package that is named after its version, as in appsv1.
func ImportName(pkg *types.Package) string {
	if !apiVersion.MatchString(pkg.Name()) {
		return pkg.Name()
	}
	group := path.Dir(pkg.Path())
	if name := path.Base(group); name == "api" || name == "apis" {
		group = strings.TrimSuffix(path.Dir(group), "-api")
	}
	return nonLetters.ReplaceAllString(strings.ToLower(path.Base(group)), "") + pkg.Name()
}
