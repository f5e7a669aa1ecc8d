// Plays the sandbox's page with keys, clicks and dropped files, and looks at the screen.
// Usage: node tests/web/test_page.mjs build/web/index.html
import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {deflateSync} from 'node:zlib';

import {openBrowser} from './browser.mjs';

const WIDTH = 320, HEIGHT = 180, PATIENCE_SECONDS = 600;
const browser = await openBrowser(process.argv[2], WIDTH, HEIGHT);

const textOf = selector => browser.run(found => document.querySelector(found).textContent, selector);

async function press(...codes) {
  for (const code of codes) for (const type of ['keyDown', 'keyUp']) await browser.key(type, code);
}

// Waits for two frames, and then until the panel's text matches.
const awaitText = pattern => browser.run(async source => {
  const isDone = () => RegExp(source).test(document.querySelector('#panel').textContent);
  for (let frames = 0; frames < 2 || !isDone(); frames++) await new Promise(requestAnimationFrame);
}, pattern.source);

// The screen's RGBA once every chunk is done, without the panel that lies over it.
async function settle() {
  await awaitText(/ 0 waiting/);
  await browser.run(() => document.querySelector('header').style.opacity = 0);
  return browser.run(async png => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    return [...context.getImageData(0, 0, image.width, image.height).data];
  }, await browser.screenshot());
}

// With the clock stopped, near enough to noon that the sun is at its brightest.
async function start() {
  await browser.visit('?radius=2');
  await awaitText(/waiting/);
  await press('KeyP');
}

// Regions are left, top, right and bottom, as shares of the screen.
const ALL = [0, 0, 1, 1], SKY = [0, 0, 1, 0.1], HORIZON = [0, 0.28, 1, 0.33],
      VILLAGE = [0.1, 0.4, 0.9, 0.7], BAY = [0, 0.9, 0.4, 1], MIDDLE = [0.45, 0.42, 0.55, 0.58];

// The mean of `measure` over a region. It gets the pixel of each picture.
function mean([left, top, right, bottom], measure, ...pictures) {
  let sum = 0, count = 0;
  for (let y = Math.round(top * HEIGHT); y < bottom * HEIGHT; y++)
    for (let x = Math.round(left * WIDTH); x < right * WIDTH; x++, count++)
      sum += measure(...pictures.map(picture => picture.slice(4 * (y * WIDTH + x), 4 * (y * WIDTH + x) + 3)));
  return sum / count;
}

const brightness = ([r, g, b]) => (r + g + b) / 3;
const differs = (a, b) => a.some((value, i) => Math.abs(value - b[i]) > 8);
const isBrighter = (a, b) => brightness(a) > brightness(b) + 8;
const isSky = pixel => !differs(pixel, [179, 211, 249]); // (0.45, 0.65, 0.95) in sRGB.
const isWater = ([r, g, b]) => b > g + 20 && g > r + 30;
const isGrass = ([r, g, b]) => g > r + 10 && g > b + 40;
const isRoof = ([r, g, b]) => r > 1.8 * g && r > 1.8 * b;
const isPurple = ([r, g, b]) => b > r + 40 && r > g + 20;

function assertAbove(found, least, what) {
  assert.ok(found > least, `${what}: ${found} is not above ${least}`);
}

async function edit(button) {
  if (!await browser.run(() => !!document.pointerLockElement)) await browser.click('left');
  await browser.run(async () => { while (!document.pointerLockElement) await new Promise(requestAnimationFrame); });
  await browser.click(button);
}

const words = (...values) => Buffer.from(Int32Array.from(values).buffer);
const chunk = (id, content, children = Buffer.alloc(0)) =>
  Buffer.concat([Buffer.from(id), words(content.length, children.length), content, children]);

// Four purple steps, of 4x4x4 cells in all: as a plain model, or in Teardown's compressed form.
function stepsFile(compressed) {
  const cells = Uint8Array.from({length: 64}, (_, i) => i >> 4 <= (i >> 2 & 3));
  const voxels = [...cells.keys()].filter(i => cells[i]).flatMap(i => [i & 3, i >> 2 & 3, i >> 4, 1]);
  const model = compressed ? chunk('TDCZ', Buffer.concat([words(4, 4, 4), deflateSync(cells)]))
                           : chunk('XYZI', Buffer.concat([words(voxels.length / 4), Buffer.from(voxels)]));
  const palette = chunk('RGBA', Buffer.alloc(1024, Buffer.from([128, 64, 255, 255])));
  const children = Buffer.concat([chunk('SIZE', words(4, 4, 4)), model, palette]);
  return Buffer.concat([Buffer.from('VOX '), words(150), chunk('MAIN', Buffer.alloc(0), children)]);
}

// Returns once the game has had the file, which the page reads in its own time.
async function drop(name, bytes) {
  writeFileSync(join(browser.scratch, name), bytes);
  await browser.run(() => {
    const unlink = Module.FS.unlink;
    window.opened = new Promise(resolve => Module.FS.unlink = path => resolve((Module.FS.unlink = unlink)(path)));
  });
  await browser.drop(join(browser.scratch, name));
  await browser.run(() => window.opened);
}

let steps;
const tests = {
  async 'it opens on a village by water, with land to the horizon'() {
    await start();
    const opening = await settle();
    assert.equal(mean(SKY, isSky, opening), 1);
    assertAbove(1 - mean(HORIZON, isSky, opening), 0.8, 'far land');
    assertAbove(mean(VILLAGE, isRoof, opening), 0.05, 'roofs');
    assertAbove(mean(VILLAGE, isGrass, opening), 0.2, 'grass');
    assertAbove(mean(BAY, isWater, opening), 0.8, 'water');
    const panel = await textOf('#panel');
    assert.match(panel, /O vertex AO.*K light: on.*F wireframe: off.*L levels of detail: on/);
    assert.match(panel, /meshed in [1-9]\d* microseconds \(wasm128\)/);
  },

  async 'keys switch levels of detail, light and AO'() {
    await press('KeyL');
    const near = await settle();
    assertAbove(mean(HORIZON, isSky, near), 0.9, 'sky where far land was');
    assert.match(await textOf('#panel'), /levels of detail: off/);
    await press('KeyO');
    const flat = await settle();
    assertAbove(mean(BAY, brightness, flat) - mean(BAY, brightness, near), 0.5, 'brightening without AO');
    await press('KeyN');
    assertAbove(mean(ALL, brightness, flat) / mean(ALL, brightness, await settle()), 2, 'day over night');
    await press('KeyK');
    assertAbove(mean(ALL, brightness, await settle()) / mean(ALL, brightness, flat), 0.99, 'unlit night over day');
    assert.match(await textOf('#panel'), /no AO.*light: off/);
  },

  async 'a placed lamp lights the night, and is there after a reload'() {
    await start();
    await press('KeyL', 'KeyN');
    const dark = await settle();
    await press('Digit3');
    await edit('right');
    const lit = await settle();
    assertAbove(mean(MIDDLE, isBrighter, lit, dark), 0.25, 'what the lamp lights');
    assert.equal(mean(BAY, differs, lit, dark), 0);
    await start();
    await press('KeyL', 'KeyN');
    assert.equal(mean(ALL, differs, await settle(), lit), 0);
    await press('KeyN');
  },

  async 'a dropped file is shown, in every AO mode and as a wireframe'() {
    await drop('steps.vox', stepsFile(false));
    steps = await settle();
    assertAbove(mean(MIDDLE, isPurple, steps), 0.9, 'purple');
    for (const mode of ['no', 'atlas', 'shader', 'kernel3', 'kernel5', 'kernel3 atlas', 'kernel5 atlas', 'vertex']) {
      await press('KeyO');
      const picture = await settle(), change = mean(MIDDLE, differs, picture, steps);
      assert.match(await textOf('#panel'), RegExp(`O ${mode} AO`));
      assertAbove(mean(MIDDLE, isPurple, picture), 0.9, `purple with ${mode} AO`);
      if (mode === 'no') assertAbove(change, 0.2, 'change without AO');
      if (mode === 'shader' || mode === 'vertex') assertAbove(0.02, change, `change with ${mode} AO`);
    }
    await press('KeyF');
    assertAbove(mean(MIDDLE, differs, await settle(), steps), 0.1, 'edges');
    await press('KeyF');
  },

  async 'a bad file gets its message, and the scene stays'() {
    const damaged = stepsFile(true);
    damaged[damaged.indexOf('RGBA') - 1] ^= 1; // In the checksum.
    for (const [name, bytes, message] of [
           ['<b>notes.vox', 'Not voxels', /^<b>notes.vox: not a MagicaVoxel file/],
           ['cut.vox', stepsFile(false).subarray(0, 70), /^cut.vox: .*\d/],
           ['damaged.vox', damaged, /^damaged.vox: .*does not inflate/]]) {
      await drop(name, bytes);
      assert.equal(mean(ALL, differs, await settle(), steps), 0);
      assert.match(await textOf('#message'), message);
    }
  },

  async 'each file keeps its own edits'() {
    await edit('left');
    const dug = await settle();
    assertAbove(mean(MIDDLE, differs, dug, steps), 0.1, 'the hole');
    await drop('steps.vox', stepsFile(true));
    assert.equal(mean(ALL, differs, await settle(), steps), 0);
    assert.equal(await textOf('#message'), '');
    await drop('steps.vox', stepsFile(false));
    assert.equal(mean(ALL, differs, await settle(), dug), 0);
  }
};

// Each test goes on from the last, since a start is what takes time.
const timer = setTimeout(async () => {
  console.error('The page did not settle.', browser.complaints);
  await browser.close();
  process.exit(1);
}, 1000 * PATIENCE_SECONDS);
try {
  for (const [name, test] of Object.entries(tests)) {
    const begin = Date.now();
    await test();
    assert.deepEqual(browser.complaints, []);
    console.log(`ok: ${name} (${Math.round((Date.now() - begin) / 1000)} s)`);
  }
} finally {
  clearTimeout(timer);
  await browser.close();
}
