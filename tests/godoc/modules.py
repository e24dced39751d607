"""The made-up modules that the test proxy serves."""

_BASE = """\
package base

// Conn is a connection.
type Conn struct{ Address string }

// Ping checks the connection.
func (c *Conn) Ping() error { return nil }
"""

_SHOP_1 = """\
// Package shop sells things.
package shop

type Cart struct{ Items []string }

func (c *Cart) Add(item string) {}

func (c *Cart) Total(currency string) int { return 0 }

func Open(name string) *Cart { return nil }

func Legacy() {}
"""

_SHOP_2 = """\
// Package shop sells things.
package shop

import "example.com/base"

// Cart holds what a customer means to buy.
type Cart struct {
	base.Conn
	// Items are product names.
	Items  []string
	secret int
}

// Add puts an item in the cart.
func (c *Cart) Add(product string) {}

func (c *Cart) Total() (cents int64) { return 0 }

// Refund gives the customer's money back.
func (c *Cart) Refund() error { return nil }

// Deprecated: Use NewCart.
func Open(name string) *Cart { return nil }

// NewCart makes an empty cart.
func NewCart() *Cart { return &Cart{} }

func Options() struct{ Brace string } { return struct{ Brace string }{"}" + `{` + string('}')} }

// Last comes after braces in strings, which must not hide it.
func Last() {}
"""

_EXAMPLE = """\
package shop_test

func ExampleCart_Add() {
	// Fill it.
	new(Cart).Add("tea")
}
"""


def publish_all(proxy):
    proxy.publish("example.com/base", "v1.0.0", {"base.go": _BASE})
    proxy.publish("example.com/base", "v1.1.0", {"base.go": _BASE + "func (*Conn) Reset() {}\n"})
    proxy.publish("example.com/shop", "v1.0.0", {"shop.go": _SHOP_1, "old/a.go": "package old\n"})
    proxy.publish("example.com/shop", "v1.0.1", {"shop.go": _SHOP_1})
    files = {
        "shop.go": _SHOP_2,
        "example_test.go": _EXAMPLE,
        "native.go": 'package shop\n\nimport "C"\n\nfunc Native() C.int { return 0 }\n',
        "till_windows.go": "package shop\n\nfunc OpenTill() {}\n",
        "tax/tax.go": "// Package tax adds tax.\npackage tax\n\nfunc Rate() int { return 20 }\n",
        "internal/db/db.go": "package db\n",
    }
    go_mod = "go 1.22\nrequire example.com/base v1.0.0\nretract v1.0.1 // Loses orders.\n"
    proxy.publish("example.com/shop", "v1.1.0", files, go_mod)
    proxy.publish("example.com/shop/v2", "v2.0.0", {"shop.go": "package shop\nfunc Buy() {}\n"})
    proxy.publish("example.com/shop/plugin", "v0.1.0", {"a.go": "package plugin\nfunc Load() {}\n"})
    abandoned = "// Deprecated: Use example.com/shop.\nmodule example.com/Kiosk\n"
    proxy.publish("example.com/Kiosk", "v1.0.0", {"go.mod": abandoned, "a.go": "package kiosk\n"})
    orphan = {"a.go": 'package orphan\nimport "example.com/gone"\ntype T struct{ gone.Base }\n'}
    proxy.publish("example.com/orphan", "v1.0.0", orphan, "require example.com/gone v1.0.0\n")
    future = {"a.go": "package future\nfunc Soon() {}\n"}
    proxy.publish("example.com/future", "v1.0.0", future, "go 1.99\ntoolchain go1.99.0\n")
    proxy.publish("example.com/go-odd.v3", "v1.0.0", {"a.go": "package peculiar\nfunc Do() {}\n"})
