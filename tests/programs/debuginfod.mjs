// Serves the files below a directory on loopback, as debuginfod does. Prints its address, and then
// each request. Ends with its input.
import { readFile } from "node:fs";
import { createServer } from "node:http";

const server = createServer((request, response) => {
    console.log(request.url);
    readFile(process.argv[2] + decodeURIComponent(request.url), (error, bytes) => {
        response.statusCode = error ? 404 : 200;
        response.end(bytes);
    });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
process.stdin.on("end", () => process.exit()).resume();
