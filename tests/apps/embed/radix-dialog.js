import * as Dialog from '@radix-ui/react-dialog';
import { createElement as h } from 'react';
import { createRoot } from 'react-dom/client';

createRoot(document.querySelector('#app')).render(
  h(
    Dialog.Root,
    { onOpenChange: (open) => Object.assign(window, { isOpen: () => open }) },
    h(Dialog.Trigger, null, 'Order'),
    h(
      Dialog.Portal,
      null,
      h(Dialog.Overlay, { style: { position: 'fixed', inset: 0, background: '#0008' } }),
      h(
        Dialog.Content,
        { style: { position: 'fixed', inset: '20px auto auto 20px' }, 'aria-describedby': undefined },
        h(Dialog.Title, null, 'Sizes'),
        h('input', { 'aria-label': 'Note' }),
      ),
    ),
  ),
);
