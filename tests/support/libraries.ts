// Markup that loads a real widget library from node_modules.
const scripts = (...paths) => paths.map((path) => `<script src="/vendor/${path}"></script>`).join('');
const sheet = (path) => `<link rel="stylesheet" href="/vendor/${path}">`;

const REACT = scripts('react/umd/react.production.min.js', 'react-dom/umd/react-dom.production.min.js');

/** `body` is that of a component; `h`, `useState` and, with antd, `antd` are in scope. */
export const react = (body, more = '') => `<div id="app" style="padding:24px"></div>${REACT}${more}
  <script>const h = React.createElement, { useState } = React;
  ReactDOM.createRoot(app).render(h(function App() { ${body} }));</script>`;
export const antd = (body) => react(body, scripts('dayjs/dayjs.min.js', 'antd/dist/antd.min.js'));

/** The component's data is `state`. */
export const elementPlus = (template, data) => `${sheet('element-plus/dist/index.css')}
  ${scripts('vue/dist/vue.global.prod.js', 'element-plus/dist/index.full.min.js')}<div id="app">${template}</div>
  <script>window.state = Vue.createApp({ data: () => (${data}) }).use(ElementPlus).mount('#app')</script>`;

export const SHOELACE = `${sheet('@shoelace-style/shoelace/cdn/themes/light.css')}
  <script type="module" src="/vendor/@shoelace-style/shoelace/cdn/shoelace.js"></script>`;
export const SELECT2 =
  sheet('select2/dist/css/select2.min.css') + scripts('jquery/dist/jquery.min.js', 'select2/dist/js/select2.min.js');
export const FLATPICKR = sheet('flatpickr/dist/flatpickr.min.css') + scripts('flatpickr/dist/flatpickr.min.js');
export const JQUERY_UI =
  sheet('jquery-ui/dist/themes/base/jquery-ui.min.css') +
  scripts('jquery/dist/jquery.min.js', 'jquery-ui/dist/jquery-ui.min.js');
export const NOUISLIDER = sheet('nouislider/dist/nouislider.min.css') + scripts('nouislider/dist/nouislider.min.js');
export const TABULATOR =
  sheet('tabulator-tables/dist/css/tabulator.min.css') + scripts('tabulator-tables/dist/js/tabulator.min.js');
export const AG_GRID = scripts('ag-grid-community/dist/ag-grid-community.min.js');
export const XTERM = sheet('@xterm/xterm/css/xterm.css') + scripts('@xterm/xterm/lib/xterm.js');
export const IMASK = scripts('imask/dist/imask.min.js');
export const SORTABLE = scripts('sortablejs/Sortable.min.js');
export const QUILL = sheet('quill/dist/quill.snow.css') + scripts('quill/dist/quill.js');

const MODULES = {
  ...Object.fromEntries(
    ['state', 'view', 'commands', 'language', 'streamparser'].map((name) => [`@codemirror/${name}`, 'dist/index.js']),
  ),
  ...Object.fromEntries(
    ['model', 'state', 'view', 'transform', 'keymap', 'commands', 'schema-basic'].map((name) => [
      `prosemirror-${name}`,
      'dist/index.js',
    ]),
  ),
  '@lezer/common': 'dist/index.js',
  '@lezer/highlight': 'dist/index.js',
  '@marijn/find-cluster-break': 'src/index.js',
  'style-mod': 'src/style-mod.js',
  'w3c-keyname': 'index.js',
  crelt: 'index.js',
  orderedmap: 'dist/index.js',
};
const imports = Object.fromEntries(Object.entries(MODULES).map(([name, file]) => [name, `/vendor/${name}/${file}`]));
const module = (code) =>
  `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module">${code}</script>`;
const BOX = '<div id="box" style="width:640px;height:200px;overflow:hidden"></div>';
const literal = (text) => JSON.stringify(text).replaceAll('<', '\\u003c');

/** Each gives a page with that editor and no global that leads to it, but for `text()` to check the result. */
export const CODE_EDITORS = {
  Monaco: (text) => `${BOX}${sheet('monaco-editor/min/vs/editor/editor.main.css')}
    <script>var require = { paths: { vs: '/vendor/monaco-editor/min/vs' } };</script>
    ${scripts('monaco-editor/min/vs/loader.js', 'monaco-editor/min/vs/editor/editor.main.js')}
    <script>require(['vs/editor/editor.main'], () => {
      const editor = monaco.editor.create(box, { value: ${literal(text)}, language: 'python' });
      window.text = () => editor.getValue();
      delete window.monaco;
    });</script>`,
  'CodeMirror 5': (text) => `${BOX}${sheet('codemirror/lib/codemirror.css')}
    ${scripts('codemirror/lib/codemirror.js', 'codemirror/mode/python/python.js')}
    <script>{
      const editor = CodeMirror(box, { value: ${literal(text)}, mode: 'python' });
      editor.setSize(640, 200);
      window.text = () => editor.getValue();
      delete window.CodeMirror;
    }</script>`,
  'CodeMirror 6': (text) =>
    BOX +
    module(`import { EditorView, keymap } from '@codemirror/view';
      import { defaultKeymap } from '@codemirror/commands';
      const extensions = [keymap.of(defaultKeymap), EditorView.theme({ '&': { height: '200px' } })];
      const view = new EditorView({ doc: ${literal(text)}, parent: box, extensions });
      window.text = () => view.state.doc.toString();`),
  Ace: (text) => `${BOX}${scripts('ace-builds/src-min/ace.js', 'ace-builds/src-min/mode-python.js')}
    <script>{
      const editor = ace.edit(box, { value: ${literal(text)}, mode: 'ace/mode/python' });
      window.text = () => editor.getValue();
    }</script>`,
};

/** `paragraphs()` gives what its document model holds. */
export const proseMirror = (html) =>
  `<div id="source" hidden>${html}</div><div id="box"></div><style>.ProseMirror{white-space:pre-wrap}</style>${module(`
    import { DOMParser } from 'prosemirror-model';
    import { schema } from 'prosemirror-schema-basic';
    import { EditorState } from 'prosemirror-state';
    import { EditorView } from 'prosemirror-view';
    import { keymap } from 'prosemirror-keymap';
    import { baseKeymap } from 'prosemirror-commands';
    const state = EditorState.create({ doc: DOMParser.fromSchema(schema).parse(source), plugins: [keymap(baseKeymap)] });
    const view = new EditorView(box, { state, attributes: { 'aria-label': 'Letter' } });
    window.paragraphs = () => view.state.doc.content.content.map((node) => node.textContent);`)}`;
