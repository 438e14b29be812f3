package hashes

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"
)

// Hashes are stored in users' pod templates. If one of these tests fails, mend the generator, and never the vector.

// vector is an object as YAML, and its encoding as docs/changes.md specifies it.
type vector struct{ object, encoding string }

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	obj := new(T)
	if err := yaml.UnmarshalStrict([]byte("{"+text+"}"), obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

func check[T any](t *testing.T, hash func(*T) string, vectors ...vector) {
	t.Helper()
	for _, v := range vectors {
		sum := sha256.Sum256([]byte(v.encoding))
		if got := hash(decode[T](t, v.object)); got != hex.EncodeToString(sum[:16]) || validation.IsValidLabelValue(got) != nil {
			t.Errorf("%s has the hash %s, which is not that of %s", v.object, got, v.encoding)
		}
	}
}

func TestValues(t *testing.T) {
	check(t, (*Values).HashSpec,
		vector{"", "de"},
		vector{"port: 80, labels: {}, zones: [], ignored: a, initial: a, volatile: a", "de"},
		vector{"name: web, port: 8080", "d4:name3:web4:porti8080ee"},
		vector{"name: é, port: -1", "d4:name2:é4:porti-1ee"},
		vector{"name: " + strings.Repeat("a", 100), "d4:name100:" + strings.Repeat("a", 100) + "e"},
		vector{"enabled: false, optional: {}", "d7:enabledf8:optionaldee"},
		vector{"ratio: 2", "d5:ratioi2ee"},
		vector{"ratio: 0.1", "d5:ratior4591870180066957722ee"},
		vector{"blob: YWI=", "d4:blob2:abe"},
		vector{"size: 1500m", "d4:sizeq15^-1ee"},
		vector{"size: 1Ki", "d4:sizeq1024^0ee"},
		vector{"size: -2k", "d4:sizeq-2^3ee"},
		vector{"surge: 1", "d5:surgei1ee"},
		vector{"surge: 25%", "d5:surge3:25%e"},
		vector{"since: '1970-01-01T00:01:00Z', timeout: 1ms", "d5:sincei60e7:timeouti1000000ee"},
		vector{"raw: {b: [1.0, null, true], a: {}}", "d3:rawd1:ade1:bli1enteee"},
		vector{"labels: {b: '', a: x, aaaaaaaaaa: z}", "d6:labelsd10:aaaaaaaaaa1:z1:a1:x1:b0:ee"},
		vector{"zones: [b, a, b]", "d5:zonesl1:a1:b1:bee"},
		vector{"plain: [{host: b}, null, {}]", "d5:plainld4:host1:bendeee"},
		vector{"keyed: [{host: b, image: z}, {host: a}, {host: b}]", "d5:keyedd1:ad4:host1:ae1:bd4:host1:b5:image1:ze1:bd4:host1:beee"},
	)
	if got := decode[Values](t, "name: web, port: 8080").HashSpec(); got != "b131ce5a550b5b10d7776a504f8c9c4f" {
		t.Errorf("the manual's example has the hash %s", got)
	}
}

func TestClass(t *testing.T) {
	check(t, (*Values).HashRestart,
		vector{"port: 1, optional: {host: a}, plain: [{host: a}], keyed: [{host: a}]", "de"},
		vector{"name: web, optional: {image: a}", "d4:name3:web8:optionald5:image1:aee"},
		vector{"plain: [{host: a}, {image: b}]", "d5:plaind1:1d5:image1:beee"},
		vector{"keyed: [{host: b, image: z}, {host: a}]", "d5:keyedd1:bd5:image1:zeee"},
	)
}

func TestGoTypesDoNotCount(t *testing.T) {
	same := vector{"name: web, port: 8080, ratio: 0.1", "d4:name3:web4:porti8080e5:ratior4591870180066957722ee"}
	check(t, (*Values).HashSpec, same)
	check(t, (*Rewritten).HashSpec, same)
}

func TestDeployment(t *testing.T) {
	const sent = `metadata: {name: a, labels: {a: b}}, spec: {replicas: 2, template: {metadata: {labels: {app: a}}, spec: {
		serviceAccountName: a, volumes: [{name: v, secret: {secretName: s}}],
		containers: [{name: c, image: "i:1", ports: [{containerPort: 80}], resources: {limits: {cpu: "0.5"}}, livenessProbe: {httpGet: {port: 80}}}]}}}`
	const stored = `spec: {replicas: 2, revisionHistoryLimit: 10, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%}},
		template: {metadata: {creationTimestamp: null, labels: {app: a}}, spec: {
		serviceAccountName: a, serviceAccount: a, dnsPolicy: ClusterFirst, securityContext: {}, volumes: [{name: v, secret: {secretName: s, defaultMode: 420}}],
		containers: [{name: c, image: "i:1", imagePullPolicy: IfNotPresent, ports: [{containerPort: 80, protocol: TCP}],
		resources: {limits: {cpu: 500m}}, livenessProbe: {httpGet: {port: 80, path: /}, periodSeconds: 10}}]}}}, status: {replicas: 2}`
	template := func(resources string) string {
		return "8:templated4:specd10:containersld13:livenessProbed7:httpGetd4:porti80eee4:name1:c5:image3:i:15:portsld13:containerPorti80eee" + resources +
			"ee18:serviceAccountName1:a7:volumesld4:name1:v6:secretd10:secretName1:seeee8:metadatad6:labelsd3:app1:aeee"
	}
	const resources = "9:resourcesd6:limitsd3:cpuq5^-1eee"
	for _, object := range []string{sent, stored} {
		check(t, DeploymentHashSpec, vector{object, "d4:specd8:replicasi2e" + template(resources) + "ee"})
		check(t, DeploymentHashRestart, vector{object, "d4:specd" + template("") + "ee"})
		check(t, DeploymentHashResize, vector{object, "d4:specd8:templated4:specd10:containersd1:cd" + resources + "eeeeee"})
	}
}

func TestSecretNeedsAKey(t *testing.T) {
	mac := hmac.New(sha256.New, []byte("key"))
	mac.Write([]byte("d4:datad1:a2:abee"))
	for _, object := range []string{"data: {a: YWI=}, type: Opaque", "metadata: {annotations: {a: b}}, stringData: {a: ab}"} {
		if got := SecretHashSpec(decode[Secret](t, object), []byte("key")); got != hex.EncodeToString(mac.Sum(nil)[:16]) {
			t.Errorf("%s has the hash %s", object, got)
		}
	}
}
