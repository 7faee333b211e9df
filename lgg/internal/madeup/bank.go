package madeup

import (
	"fmt"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/random"
)

const bankSchema = `# A made-up bank, and half a year of its business. No real person, firm or place is in it.
[tables.customers]
file = "customers.csv"
id = "customer"
label = "segment"
links = { branch = "branches" }

[tables.accounts]
file = "accounts.csv"
id = "account"
links = { owner = "customers" }

[tables.branches]
file = "branches.csv"
id = "branch"
public = true

[tables.merchants]
file = "merchants.csv"
id = "merchant"
public = true

[tables.transfers]
file = "transfers.csv"
links = { payer = "accounts", payee = "accounts" }
time = "sent"

[tables.payments]
file = "payments.csv"
links = { account = "accounts", merchant = "merchants" }
time = "paid"
`

const (
	bankBranches    = 12
	merchantsOfEach = 10 // Trade.
	trader          = 3  // Among the segments.
)

var (
	trades = []struct {
		name           string
		price, weekend float64 // Of a typical payment, and how much likelier one is at the weekend.
	}{
		{"groceries", 28, 1.5}, {"cafes", 7, 1.3}, {"books", 18, 1}, {"toys", 24, 2.5},
		{"fuel", 55, 1}, {"rail", 14, 0.3}, {"tools", 80, 0.4}, {"wholesale", 210, 0.2},
	}
	segments = []struct {
		name        string
		age, income float64
		tastes      []float64 // For each trade.
	}{
		{"student", 33, 24_000, []float64{4, 6, 6, 0.3, 0.3, 2, 0.2, 0.1}},
		{"commuter", 38, 33_000, []float64{4, 4, 0.7, 0.3, 2, 8, 0.3, 0.1}},
		{"family", 40, 35_000, []float64{7, 1, 1, 6, 3, 0.5, 0.7, 0.3}},
		{"trader", 41, 33_000, []float64{3, 1, 0.2, 0.3, 4, 0.3, 5, 5}},
	}
	shopHours = [24]float64{7: 2, 5, 4, 5, 6, 9, 8, 5, 5, 6, 9, 8, 5, 3}
)

// Bank draws a made-up bank of n customers, at least 10, and its business in the first half of 2024: customers.csv,
// accounts.csv, branches.csv, merchants.csv, transfers.csv, payments.csv and graph.toml. Two sources give independent
// draws of one population. The branches and merchants are public, and the same in every draw.
//
// A customer's own row says little of their segment. That shows in where their account pays by card, and in whom it
// pays: friends are mostly of one segment, and traders get rents and invoices. Rents and savings recur each month.
func Bank(n int, src random.Source) Folder {
	b := bank{dice: dice{src.Rand()}, members: make([][]int, len(segments))}
	customers, accounts := b.enrol(n)
	for _, c := range b.customers {
		b.shop(c)
		b.payMonthly(c)
		b.payOthers(c)
	}
	return Folder{
		"graph.toml": bankSchema, "customers.csv": customers, "accounts.csv": accounts,
		"branches.csv": branchTable(), "merchants.csv": merchantTable(),
		"transfers.csv": eventFile("payer,payee,sent,amount,purpose", b.transfers),
		"payments.csv":  eventFile("account,merchant,paid,amount,online", b.payments),
	}
}

type bank struct {
	dice
	customers           []customer
	members             [][]int // Of each segment.
	transfers, payments []event
}

type customer struct {
	segment          int
	income, activity float64
	current, savings string // The ids of accounts. Not everyone saves.
}

func branchTable() string {
	var table strings.Builder
	table.WriteString("branch,region,desks\n")
	for i := range bankBranches {
		fmt.Fprintf(&table, "B%d,%s,%d\n", 1+i, []string{"north", "coast", "south"}[i%3], 14-i)
	}
	return table.String()
}

func merchantTable() string {
	var table strings.Builder
	table.WriteString("merchant,trade,chain\n")
	for i := range len(trades) * merchantsOfEach {
		fmt.Fprintf(&table, "M%d,%s,%t\n", 1+i, trades[i/merchantsOfEach].name, i%merchantsOfEach < 3)
	}
	return table.String()
}

// enrol returns the tables of customers and accounts. Every segment has a member.
func (b *bank) enrol(n int) (customers, accounts string) {
	var people, books strings.Builder
	people.WriteString("customer,branch,age,income,joined,segment\n")
	books.WriteString("account,owner,kind,opened,balance\n")
	numbers := b.Perm(18 * n)
	for u, id := range b.Perm(9 * n)[:n] {
		c := customer{segment: u, activity: b.around(1, 0.5)}
		if u >= len(segments) {
			c.segment = b.weighted(25, 30, 30, 15)
		}
		s := segments[c.segment]
		age := 18 + int(min(72, b.around(s.age-18, 0.5)))
		c.income = b.around(s.income*(0.6+float64(age)/100), 0.45)
		days := 1 + b.IntN(365*min(age-17, 15))
		income := fmt.Sprint(100 * int(c.income/100))
		if b.chance(0.06) {
			income = ""
		}
		branch := 1 + int(bankBranches*b.Float64()*b.Float64())
		fmt.Fprintf(&people, "C%d,B%d,%d,%s,%s,%s\n", n+id, branch, age, income, dateBefore(days), s.name)
		open := func(kind string, number, days int, balance float64) string {
			account := fmt.Sprint("A", 2*n+number)
			fmt.Fprintf(&books, "%s,C%d,%s,%s,%.2f\n", account, n+id, kind, dateBefore(days), balance)
			return account
		}
		c.current = open("current", numbers[2*u], days, b.around(c.income/20, 0.9)-300)
		if b.chance(c.income / (c.income + 50_000)) {
			c.savings = open("savings", numbers[2*u+1], 1+b.IntN(days), b.around(c.income/4, 1))
		}
		b.customers, b.members[c.segment] = append(b.customers, c), append(b.members[c.segment], u)
	}
	return people.String(), books.String()
}

// shop draws a customer's card payments, at the few merchants that they go back to.
func (b *bank) shop(c customer) {
	var usual []int
	for range 4 + b.poisson(5) {
		rank := int(merchantsOfEach * b.Float64() * b.Float64())
		usual = append(usual, merchantsOfEach*b.weighted(segments[c.segment].tastes...)+rank)
	}
	for range b.poisson(22 * c.activity) {
		merchant := b.favourite(usual)
		trade := trades[merchant/merchantsOfEach]
		day := 7*b.IntN(daysCovered/7) + b.weighted(1, 1, 1, 1, 1.2, trade.weekend, trade.weekend/2)
		amount := b.around(trade.price*(0.7+c.income/100_000), 0.55)
		online := merchant%merchantsOfEach < 3 && b.chance(0.3)
		ends := fmt.Sprint(c.current, ",M", 1+merchant)
		b.payments = append(b.payments, event{b.timeOn(day, &shopHours), ends, fmt.Sprintf("%.2f,%t", amount, online)})
	}
}

func (b *bank) transfer(from, to string, at time.Duration, amount float64, purpose string) {
	if from != to {
		b.transfers = append(b.transfers, event{at, from + "," + to, fmt.Sprintf("%.2f,%s", amount, purpose)})
	}
}

// payMonthly draws a customer's standing orders, each for the same amount every month.
func (b *bank) payMonthly(c customer) {
	order := func(to string, date int, amount float64, purpose string) {
		for month := range 6 {
			day := int(firstDay.AddDate(0, month, date-1).Sub(firstDay) / wholeDay)
			b.transfer(c.current, to, b.timeOn(day, &[24]float64{6: 1}), 10*float64(1+int(amount/10)), purpose)
		}
	}
	if b.chance([]float64{0.6, 0.4, 0.25, 0.1}[c.segment]) {
		order(b.customers[b.favourite(b.members[trader])].current, 1+b.IntN(3), b.around(c.income/50, 0.25), "rent")
	}
	if c.savings != "" {
		order(c.savings, 25+b.IntN(4), b.around(c.income/200, 0.5), "saving")
	}
}

// payOthers draws the invoices that a customer pays, and the bills that they share with friends, who often pay back.
func (b *bank) payOthers(c customer) {
	for range b.poisson(c.activity) {
		payee := b.customers[b.favourite(b.members[trader])].current
		b.transfer(c.current, payee, b.timeOn(b.IntN(daysCovered), &officeHours), b.around(180, 0.9), "invoice")
	}
	for range b.poisson(2 * c.activity) {
		friend := b.oneOf(b.members[c.segment])
		if b.chance(0.3) {
			friend = b.IntN(len(b.customers))
		}
		for range 1 + b.poisson(0.8) {
			at, amount := b.timeOn(b.IntN(daysCovered), &shopHours), b.around(25, 0.7)
			b.transfer(c.current, b.customers[friend].current, at, amount, "shared bill")
			if b.chance(0.5) {
				later := b.timeOn(1+int(at/wholeDay)+b.poisson(2), &shopHours)
				b.transfer(b.customers[friend].current, c.current, later, b.around(amount, 0.2), "shared bill")
			}
		}
	}
}
