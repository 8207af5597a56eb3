// A workload for measuring the gate: node orders.js CHECKSUM_ROUNDS SORTS
// More rounds plant a regression in checksum(); fewer sorts make the program merely faster.
"use strict";
const [rounds, sorts] = process.argv.slice(2).map(Number);
const words = "red green blue small large bolt nut washer spring gear lever valve".split(" ");
let seed = 1;

function random(limit) {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return (seed >>> 8) % limit;
}

function makeOrder(id) {
    const items = Array.from({ length: 1 + random(5) }, () => ({
        name: `${words[random(5)]} ${words[5 + random(7)]}`,
        count: 1 + random(9),
        cents: random(9999),
    }));
    return { id, customer: `user${random(500)}@example.org`, items };
}

function price(order) {
    return order.items.reduce((sum, item) => sum + item.count * item.cents, 0);
}

function render(order) {
    const lines = order.items.map(
        (item) => `${item.name.padEnd(16)}${(item.cents / 100).toFixed(2)}`,
    );
    return `${order.customer.replace(/^(\w+)@.*$/, "$1").toUpperCase()}\n${lines.join("\n")}`;
}

function countWords(text) {
    const counts = new Map();
    for (const word of text.split(/\s+/)) {
        counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return counts.size;
}

function checksum(bytes) {
    let sum = 0;
    for (let round = 0; round < rounds; round++) {
        for (let i = 0; i < 1000; i++) {
            sum = Math.imul(sum ^ bytes[i], 16777619);
        }
    }
    return sum;
}

function serve() {
    const orders = JSON.parse(
        JSON.stringify(Array.from({ length: 300 }, (_, id) => makeOrder(id))),
    );
    for (let i = 0; i < sorts; i++) {
        [...orders].sort((a, b) => price(a) - price(b));
    }
    const text = orders.map(render).join("\n");
    return countWords(text) + checksum(Buffer.from(text));
}

let total = 0;
for (let batch = 0; batch < 1500; batch++) {
    total += serve();
}
console.log(total);
