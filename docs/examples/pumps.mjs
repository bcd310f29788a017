// Sends simulated pump readings to shoald, pins a model of them, and hears of a fault:
//
//     node pumps.mjs [http://HOST:PORT]
const session = `${process.argv[2] ?? "http://127.0.0.1:7466"}/v1/sessions/pumps`;

async function call(method, route, body) {
  const response = await fetch(session + route, { method, body: JSON.stringify(body) });
  const reply = await response.json();
  if (!response.ok) throw new Error(`${reply.error.code}: ${reply.error.message}`);
  return reply;
}

async function* events(response) {
  let rest = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
  }
}

const points = Array.from({ length: 1000 }, (_, i) => ({
  temp: (i % 2 ? 60 : 20) + Math.sin(i),
  rpm: (i % 2 ? 1500 : 900) + 10 * Math.cos(i),
}));
await call("PUT", "", { fields: ["temp", "rpm"], k: 2 });
await call("POST", "/points", { points });
await call("POST", "/pin");
console.log("centers:", (await call("GET", "/centers")).centers);

const stream = await fetch(`${session}/events`);
await call("POST", "/points", { points: { temp: 140, rpm: 1500 } });
for await (const event of events(stream)) {
  console.log(`${event.type} in row ${event.row}, most of all in ${event.causes[0][0]}`);
  break;
}
