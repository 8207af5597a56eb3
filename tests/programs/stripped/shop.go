// Nearly all the time is in tax, which is inlined in price.
package main

func tax(i int) int { return i * i % 7 }

//go:noinline
func price(items int) (total int) {
	for i := 0; i < items; i++ {
		total += tax(i)
	}
	return total
}

func main() {
	price(100000000)
}
