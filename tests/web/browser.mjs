// Headless Chromium on a page that is served from here, driven through the DevTools protocol.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {createServer} from 'node:http';
import {tmpdir} from 'node:os';
import {join} from 'node:path';

// WebGL is drawn in software, so that the pictures do not depend on a GPU.
const FLAGS = ['--headless', '--remote-debugging-pipe', '--use-angle=swiftshader',
               '--enable-unsafe-swiftshader', '--no-first-run', '--disable-quic', '--disable-sync',
               '--disable-background-networking', '--disable-component-update',
               '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
               ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];

// Returns a function that sends a command and gives its result. Messages end in a zero byte.
function connect(chromium, onEvent) {
  const waiting = new Map();
  let lastId = 0, unread = '';
  chromium.stdio[4].setEncoding('utf8').on('data', data => {
    const messages = (unread + data).split('\0');
    unread = messages.pop();
    for (const message of messages.map(text => JSON.parse(text))) {
      if (message.id) waiting.get(message.id)(message);
      else onEvent(message.method, message.params);
    }
  });
  chromium.on('close', () => waiting.forEach(answer => answer({error: {message: 'Chromium has quit'}})));
  return async (method, params, sessionId) => {
    chromium.stdio[3].write(`${JSON.stringify({id: ++lastId, method, params, sessionId})}\0`);
    const {result, error} = await new Promise(resolve => waiting.set(lastId, resolve));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
}

export async function openBrowser(pagePath, width, height) {
  const html = readFileSync(pagePath);
  const server = createServer((request, response) => response.end(html)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const scratch = mkdtempSync(join(tmpdir(), 'nook-web-'));
  const chromium = spawn(process.env.CHROMIUM ?? 'chromium', [...FLAGS, `--user-data-dir=${scratch}/profile`],
                         {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
  const complaints = []; // Exceptions, printed errors, and what WebGL says of bad calls.
  let onLoad;
  const command = connect(chromium, (name, event) => {
    if (name === 'Page.loadEventFired') onLoad?.();
    if (name === 'Runtime.exceptionThrown') complaints.push(JSON.stringify(event.exceptionDetails));
    if (name === 'Runtime.consoleAPICalled') complaints.push(event.args[0].value);
    if (name === 'Log.entryAdded' && !/Performance/.test(event.entry.text)) complaints.push(event.entry.text);
  });
  const {targetId} = await command('Target.createTarget', {url: 'about:blank'});
  const {sessionId} = await command('Target.attachToTarget', {targetId, flatten: true});
  const send = (method, params) => command(method, params, sessionId);
  for (const domain of ['Page', 'Runtime', 'Log']) await send(`${domain}.enable`);
  await send('Emulation.setDeviceMetricsOverride', {width, height, deviceScaleFactor: 1, mobile: false});
  const middle = {x: width / 2, y: height / 2};

  return {
    scratch,
    complaints,
    async visit(query) {
      const loaded = new Promise(resolve => onLoad = resolve);
      await send('Page.navigate', {url: `http://127.0.0.1:${server.address().port}/${query}`});
      await loaded;
    },
    // Calls a function in the page.
    async run(action, ...values) {
      const expression = `(${action})(...${JSON.stringify(values)})`;
      const {result, exceptionDetails} = await send('Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    },
    key: (type, code) => send('Input.dispatchKeyEvent', {type, code}),
    async click(button) {
      for (const type of ['mousePressed', 'mouseReleased'])
        await send('Input.dispatchMouseEvent', {type, button, clickCount: 1, ...middle});
    },
    async drop(path) {
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await send('Input.dispatchDragEvent', {type, ...middle, data: {items: [], files: [path], dragOperationsMask: 1}});
    },
    screenshot: async () => (await send('Page.captureScreenshot')).data, // A PNG, in base64.
    async close() {
      server.close();
      await Promise.all([once(chromium, 'close'), command('Browser.close').catch(() => {})]);
      rmSync(scratch, {recursive: true, force: true, maxRetries: 5});
    }
  };
}
